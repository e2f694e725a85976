#pragma once

// Kernels are written for a packet of rays that march in step: a CUDA warp, a SIMD vector, or one scalar.
// `Real`, `Int` and `Mask` hold a value for each lane; plain float, int and bool are alike in all lanes.
//
// Such code lives in namespace volrender::VOLRENDER_LANES, so that one program can hold it several times.

#if defined(VOLRENDER_SIMD)
#include "kernels/lanes_simd.hpp"
#else
#include "kernels/lanes_scalar.hpp"
#endif

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

namespace volrender::VOLRENDER_LANES {

inline constexpr int tile_height = lane_count / tile_width;
inline constexpr float huge = 3.0e38f;

VOLRENDER_INLINE Real clamp(Real x, Real low, Real high) { return min(max(x, low), high); }
VOLRENDER_INLINE Real mix(Real a, Real b, Real fraction) { return a + (b - a) * fraction; }
VOLRENDER_INLINE Mask is_finite(Real x) { return abs(x) <= huge; }

VOLRENDER_INLINE Mask everywhere(bool condition) { return Real(condition ? 1.0f : 0.0f) > 0.0f; }

struct Vec3 {
  Real x, y, z;

  Vec3() = default;
  VOLRENDER_INLINE explicit Vec3(Real all) : x(all), y(all), z(all) {}
  VOLRENDER_INLINE Vec3(Real x_, Real y_, Real z_) : x(x_), y(y_), z(z_) {}
  VOLRENDER_INLINE Vec3(const glm::vec3& v) : x(v.x), y(v.y), z(v.z) {}
};

struct Vec4 {
  Vec3 xyz;
  Real w;
};

VOLRENDER_INLINE Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
VOLRENDER_INLINE Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
VOLRENDER_INLINE Vec3 operator*(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
VOLRENDER_INLINE Vec3 operator*(const Vec3& a, Real b) { return a * Vec3(b); }
VOLRENDER_INLINE Real dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
VOLRENDER_INLINE Vec3 mix(const Vec3& a, const Vec3& b, Real fraction) { return a + (b - a) * fraction; }
VOLRENDER_INLINE Vec3 floor(const Vec3& a) { return {floor(a.x), floor(a.y), floor(a.z)}; }
VOLRENDER_INLINE Vec3 abs(const Vec3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
VOLRENDER_INLINE Vec3 exp2(const Vec3& a) { return {exp2(a.x), exp2(a.y), exp2(a.z)}; }
VOLRENDER_INLINE Real largest(const Vec3& a) { return max(a.x, max(a.y, a.z)); }

VOLRENDER_INLINE Vec3 clamp(const Vec3& a, const Vec3& low, const Vec3& high) {
  return {clamp(a.x, low.x, high.x), clamp(a.y, low.y, high.y), clamp(a.z, low.z, high.z)};
}

VOLRENDER_INLINE Vec3 select(Mask mask, const Vec3& a, const Vec3& b) {
  return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
}

VOLRENDER_INLINE Vec4 mix(const Vec4& a, const Vec4& b, Real fraction) {
  return {mix(a.xyz, b.xyz, fraction), mix(a.w, b.w, fraction)};
}

VOLRENDER_INLINE Vec3 transform(const glm::mat3& matrix, const Vec3& v) {
  return Vec3(matrix[0]) * v.x + Vec3(matrix[1]) * v.y + Vec3(matrix[2]) * v.z;
}

/// 1 / |v|, finite for a zero vector, so that a zero vector stays zero when normalised.
VOLRENDER_INLINE Real inverse_length(const Vec3& v) {
  return rsqrt(1e-30f + v.x * v.x + v.y * v.y + v.z * v.z);
}
VOLRENDER_INLINE Vec3 normalize(const Vec3& v) { return v * inverse_length(v); }

/// For a base of 0 or more.
VOLRENDER_INLINE Real power(Real base, float exponent) { return exp2(log2(max(base, 1e-20f)) * exponent); }

/// Item `index` of an array of vectors that are `stride` vectors apart.
VOLRENDER_INLINE Vec4 gather_vec4(const float* vectors, Int index, int stride) {
#ifdef __CUDACC__
  const float4 v = reinterpret_cast<const float4*>(vectors)[index * stride];
  return {{v.x, v.y, v.z}, v.w};
#else
  const Int at = index * (4 * stride);
  return {{gather(vectors, at), gather(vectors + 1, at), gather(vectors + 2, at)}, gather(vectors + 3, at)};
#endif
}

}  // namespace volrender::VOLRENDER_LANES
