#include "renderer/io/dust_cloud.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include <tbb/parallel_for.h>
#include <glm/glm.hpp>

#include "renderer/io/progress.hpp"

namespace volrender::io {
namespace {

using Four = float __attribute__((vector_size(16)));

/// Four independent, smooth random fields of variance about 1, with features of size 1, repeating every 16.
class Noise {
 public:
  explicit Noise(std::uint32_t seed) : values_(std::size_t{side} * side * side) {
    std::mt19937 bits(seed);  // Unlike the standard distributions, it is the same in every library
    for (Four& value : values_) {
      for (int i = 0; i < 4; ++i) value[i] = static_cast<float>(bits()) * 0x1p-31f - 1.0f;
    }
    for (int pass = 0; pass < 9; ++pass) blur(pass % 3);
    double squares = 0.0;
    for (const Four& value : values_) squares += value[0] * value[0];
    for (Four& value : values_) value *= static_cast<float>(std::sqrt(side * side * side / squares));
  }

  Four operator()(const Four& point) const {
    using Ints = int __attribute__((vector_size(16)));
    const Four scaled = point * 4.0f + 4096.0f;
    const Ints low = __builtin_convertvector(scaled, Ints);
    const Four fraction = scaled - __builtin_convertvector(low, Four);
    const auto mix = [](const Four& a, const Four& b, float share) { return a + (b - a) * share; };
    const auto row = [&](int y, int z) {
      return mix(values_[index(low[0], y, z)], values_[index(low[0] + 1, y, z)], fraction[0]);
    };
    const auto slice = [&](int z) { return mix(row(low[1], z), row(low[1] + 1, z), fraction[1]); };
    return mix(slice(low[2]), slice(low[2] + 1), fraction[2]);
  }

 private:
  static constexpr int side = 64;

  static int index(int x, int y, int z) {
    return ((z & (side - 1)) * side + (y & (side - 1))) * side + (x & (side - 1));
  }

  void blur(int axis) {
    const std::vector<Four> before = values_;
    const glm::ivec3 along(axis == 0, axis == 1, axis == 2);
    for (int i = 0; i < side * side * side; ++i) {
      for (const int sign : {-1, 1}) {
        const glm::ivec3 at = glm::ivec3(i, i / side, i / (side * side)) + sign * along;
        values_[i] += before[index(at.x, at.y, at.z)];
      }
    }
  }

  std::vector<Four> values_;
};

/// The turbulence at one point, summed from the largest eddies down. Those of each size carry the smaller
/// ones along, which draws the dust out into sheets and filaments.
struct Turbulence {
  glm::vec3 point;
  Four place;  ///< In the next octave's noise
  float lumps = 0.0f;
  float ridges = 0.0f;

  void add_octave(const Noise& noise, float strength) {
    const Four eddy = noise(place);
    lumps += eddy[3] * strength;
    ridges += (0.8f - std::abs(eddy[0])) * strength;
    // About twice as fine, and turned so that no axis stands out.
    const Four moved = place + 0.16f * eddy;
    place = Four{1.4f, 1.4f, -0.7f} * moved[0] + Four{-0.7f, 1.4f, 1.4f} * moved[1] +
            Four{1.4f, -0.7f, 1.4f} * moved[2] + 3.7f;
  }
};

/// Dense clouds with sharp edges, in a veil whose density is log-normal.
float density_of(const DustRecipe& recipe, const Turbulence& turbulence) {
  const float lumps = recipe.contrast * turbulence.lumps, ridges = recipe.contrast * turbulence.ridges;
  const float radius = glm::length(turbulence.point);
  float wall = 0.0f, wind = 0.0f;
  for (const Cavity& cavity : recipe.cavities) {
    const float beyond = glm::distance(turbulence.point, cavity.center) / cavity.radius - 1.0f;
    wall = std::max(wall, 1.0f - 2.0f * std::abs(beyond - 0.15f));
    wind = std::max(wind, -beyond);
  }
  // The densest lumps withstand the wind, and stand in the hollows as pillars.
  constexpr float threshold = 1.2f;
  const float excess = lumps + wall - 6.25f * wind - 7.0f * std::pow(std::max(radius - 0.45f, 0.0f), 2.0f);
  const float cloud = 5.0f * glm::smoothstep(threshold, threshold + 0.25f, excess) *
                      (1.0f + std::max(excess - threshold, 0.0f));
  const float veil = 0.22f * std::exp(0.5f * std::min(excess, threshold) + 1.7f * ridges);
  return (cloud + veil) * (1.0f - glm::smoothstep(0.7f, 1.0f, radius)) *
         (1.0f - glm::smoothstep(0.5f, 1.0f, radius - 0.1f * (lumps + ridges)));
}

}  // namespace

Volume generate_dust(const DustRecipe& recipe, const Progress& progress) {
  constexpr float densest = 64.0f, levels = 65535.0f;
  const Noise noise(recipe.seed);
  const int size = recipe.size;
  const double spacing = 2.0 / size;
  std::vector<std::uint16_t> voxels(std::size_t{1} * size * size * size);
  ProgressCounter counter(progress, size);
  tbb::parallel_for(0, size, [&](int z) {
    std::vector<Turbulence> row;
    for (int y = 0; y < size; ++y) {
      row.clear();
      for (int x = 0; x < size; ++x) {
        const glm::vec3 point = (glm::vec3(x, y, z) + 0.5f) * static_cast<float>(spacing) - 1.0f;
        if (glm::dot(point, point) < 1.0f) row.push_back({point, Four{point.x, point.y, point.z} * 2.2f});
      }
      // Octave by octave, so that the processor overlaps the points' chains of loads.
      float strength = 1.0f;
      for (int octave = 0; octave < 6; ++octave, strength *= 0.74f) {
        for (Turbulence& turbulence : row) turbulence.add_octave(noise, strength);
      }
      std::uint16_t* voxel = &voxels[(std::size_t{1} * z * size + y) * size];
      for (const Turbulence& turbulence : row) {
        voxel[static_cast<int>((turbulence.point.x + 1.0f) / spacing)] =
            static_cast<std::uint16_t>(std::min(density_of(recipe, turbulence) / densest, 1.0f) * levels);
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
