#include "renderer/io/dust_cloud.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <tbb/parallel_for.h>
#include <glm/glm.hpp>

#include "renderer/io/progress.hpp"

namespace volrender::io {
namespace {

/// Three independent, smooth random fields of variance about 1, with features of size 1, repeating every 16.
class Noise {
 public:
  explicit Noise(std::uint32_t seed) : values_(std::size_t{side} * side * side) {
    std::mt19937 bits(seed);  // Unlike the standard distributions, it is the same in every library
    for (glm::vec3& value : values_) {
      for (int i = 0; i < 3; ++i) value[i] = static_cast<float>(bits()) * 0x1p-31f - 1.0f;
    }
    for (int pass = 0; pass < 9; ++pass) blur(pass % 3);
    double squares = 0.0;
    for (const glm::vec3& value : values_) squares += glm::dot(value, value);
    const auto scale = static_cast<float>(std::sqrt(3.0 * static_cast<double>(values_.size()) / squares));
    for (glm::vec3& value : values_) value *= scale;
  }

  glm::vec3 operator()(const glm::vec3& point) const {
    const glm::vec3 scaled = point * 4.0f + 4096.0f;
    const glm::ivec3 low(scaled);
    const glm::vec3 fraction = scaled - glm::vec3(low);
    const auto row = [&](int y, int z) {
      return glm::mix(values_[index({low.x, y, z})], values_[index({low.x + 1, y, z})], fraction.x);
    };
    const auto slice = [&](int z) { return glm::mix(row(low.y, z), row(low.y + 1, z), fraction.y); };
    return glm::mix(slice(low.z), slice(low.z + 1), fraction.z);
  }

 private:
  static constexpr int side = 64;

  static int index(const glm::ivec3& at) {
    return ((at.z & (side - 1)) * side + (at.y & (side - 1))) * side + (at.x & (side - 1));
  }

  void blur(int axis) {
    const std::vector<glm::vec3> before = values_;
    const glm::ivec3 along(axis == 0, axis == 1, axis == 2);
    for (int i = 0; i < side * side * side; ++i) {
      const glm::ivec3 at(i, i / side, i / (side * side));
      values_[i] += before[index(at - along)] + before[index(at + along)];
    }
  }

  std::vector<glm::vec3> values_;
};

/// From one octave to the next: about twice as fine, and turned so that no axis stands out.
glm::vec3 next_octave(const glm::vec3& p) {
  constexpr glm::mat3 turn{2.0f, 2.0f, -1.0f, -1.0f, 2.0f, 2.0f, 2.0f, -1.0f, 2.0f};
  return turn * p * 0.7f + 3.7f;
}

/// Eddies of each size carry the smaller ones along, which draws the dust out into sheets and filaments.
/// Its density is log-normal, as that of supersonic turbulence is.
float density_at(const DustRecipe& recipe, const Noise& noise, const glm::vec3& point) {
  const glm::vec3 edges = 1.0f - point * point * point * point;
  const float room = std::min(edges.x * edges.y * edges.z * 2.0f - 0.4f, 1.0f);
  if (room <= 0.0f) return 0.0f;

  glm::vec3 place = point * 1.7f, moved = point;
  float lumps = 0.0f, ridges = 0.0f, strength = 1.0f;
  for (int octave = 0; octave < 6; ++octave) {
    const glm::vec3 eddy = noise(place);
    if (octave < 4) moved += eddy * (0.055f * strength * strength);
    lumps += eddy.x * strength;
    ridges += (0.8f - std::abs(eddy.y)) * strength;
    place = next_octave(place + 0.2f * glm::vec3(eddy.z, eddy.x, eddy.y));
    strength *= 0.72f;
  }
  float clearing = 1.0f, piling = 1.0f;
  for (const Cavity& cavity : recipe.cavities) {
    // Dense lumps withstand the wind, and stand in the hollow as pillars.
    const float beyond = glm::distance(moved, cavity.center) / cavity.radius - 1.0f + 0.11f * lumps;
    const float own = glm::smoothstep(0.25f, 0.6f, glm::distance(point, cavity.center) / cavity.radius);
    clearing *= glm::mix(0.03f, 1.0f, own * glm::smoothstep(-0.03f, 0.05f, beyond));
    piling += 2.0f / (1.0f + 40.0f * beyond * beyond);
  }
  const float cloud = glm::smoothstep(0.0f, 0.6f, 1.0f - glm::length(moved) + 0.07f * lumps);
  if (cloud <= 0.0f) return 0.0f;
  return std::exp(recipe.contrast * (0.55f * lumps + 1.1f * ridges - 0.7f)) * cloud * cloud * clearing *
         piling * room * room;
}

}  // namespace

Volume generate_dust(const DustRecipe& recipe, const Progress& progress) {
  constexpr float densest = 32.0f, levels = 65535.0f;
  const Noise noise(recipe.seed);
  const int size = recipe.size;
  const double spacing = 2.0 / size;
  std::vector<std::uint16_t> voxels(std::size_t{1} * size * size * size);
  ProgressCounter counter(progress, size);
  tbb::parallel_for(0, size, [&](int z) {
    std::uint16_t* voxel = &voxels[std::size_t{1} * z * size * size];
    for (int y = 0; y < size; ++y) {
      for (int x = 0; x < size; ++x) {
        const float density =
            density_at(recipe, noise, (glm::vec3(x, y, z) + 0.5f) * static_cast<float>(spacing) - 1.0f);
        *voxel++ = static_cast<std::uint16_t>(levels - levels * densest / (densest + density));
      }
    }
    counter.add(1);
  });
  Volume volume = make_volume(glm::ivec3(size), std::move(voxels));
  volume.rescale.slope = densest / levels;
  volume.geometry = {glm::dvec3(0.5 * spacing - 1.0), glm::dmat3(spacing)};
  return volume;
}

}  // namespace volrender::io
