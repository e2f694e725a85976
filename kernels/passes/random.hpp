#pragma once

// Random numbers and directions. The same seeds give the same numbers on every device.

#include "kernels/lanes.hpp"

namespace volrender::VOLRENDER_LANES {

inline constexpr float pi = 3.14159265f;
inline constexpr float ln2 = 0.69314718f;

VOLRENDER_INLINE std::uint32_t scramble(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return bits ^ bits >> 16;
}

/// From 0 up to, but without, 1.
VOLRENDER_INLINE float to_fraction(std::uint32_t bits) { return static_cast<float>(bits >> 8) * 0x1p-24f; }

/// The fractional parts of irrational numbers, in 32 bits. Their multiples cover 0 to 1 evenly.
inline constexpr std::uint32_t golden_ratio = 0x9e3779b9u, root_two = 0x6a09e667u, root_three = 0xbb67ae85u,
                               plastic_first = 0xc13fa9a9u, plastic_second = 0x91e10da5u;

/// A scrambled counter. Its increment depends on the seeds too, so that two streams do not overlap.
class Random {
 public:
  VOLRENDER_INLINE Random(std::uint32_t seed, std::uint32_t other_seed)
      : counter_(scramble(scramble(seed) + other_seed)), increment_(scramble(counter_ ^ seed) | 1u) {}

  VOLRENDER_INLINE float operator()() { return to_fraction(scramble(counter_ += increment_)); }

  /// How deep light goes before it meets something, in halvings.
  VOLRENDER_INLINE float depth() { return -log2(1.0f - (*this)()); }

 private:
  std::uint32_t counter_, increment_;
};

VOLRENDER_INLINE float sum(const Vec3& v) { return v.x + v.y + v.z; }

/// A unit vector at right angles to the unit vector `axis`, `turn` of the way round it.
VOLRENDER_INLINE Vec3 across(const Vec3& axis, float turn) {
  const float sign = axis.z < 0.0f ? -1.0f : 1.0f;
  const float x = cosf(2.0f * pi * (turn - 0.5f)), y = sinf(2.0f * pi * (turn - 0.5f));
  // (x, y, 0), mirrored in the plane that takes the further pole to the axis.
  const Vec3 normal{axis.x, axis.y, axis.z + sign};
  return Vec3(x, y, 0.0f) - normal * ((x * axis.x + y * axis.y) / (1.0f + sign * axis.z));
}

/// The direction whose angle from `axis` has the cosine 1 - `drop`, which keeps small angles exact.
VOLRENDER_INLINE Vec3 turned(const Vec3& axis, float drop, float turn) {
  return normalize(axis * (1.0f - drop) + across(axis, turn) * sqrt(max(drop * (2.0f - drop), 0.0f)));
}

/// The phase function of Henyey and Greenstein, per steradian.
VOLRENDER_INLINE float phase(float cosine, float g) {
  const float inverse_root = rsqrt(max(1.0f + g * g - 2.0f * g * cosine, 1e-7f));
  return (1.0f - g * g) / (4.0f * pi) * inverse_root * inverse_root * inverse_root;
}

/// A direction drawn from the phase function, by two fractions. This form holds at g = 0 too.
VOLRENDER_INLINE Vec3 scattered(const Vec3& direction, float g, float fraction, float turn) {
  const float root = max(1.0f + g - 2.0f * g * fraction, 1e-7f);
  const float drop = 2.0f * fraction * (1.0f - g) * (1.0f - g) * (1.0f + g - g * fraction) / (root * root);
  return turned(direction, min(drop, 2.0f), turn);
}

/// Ends faint light at random, and brightens what survives to match. Whether it goes on.
VOLRENDER_INLINE bool survives(Vec3& light, float faint, Random& random) {
  const float brightest = largest(light);
  if (brightest >= faint) return true;
  const bool lucky = random() * faint < brightest;
  light = lucky ? light * (faint / brightest) : Vec3(0.0f);
  return lucky;
}

}  // namespace volrender::VOLRENDER_LANES
