#include "renderer/scene/dust.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include <fmt/format.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <glm/glm.hpp>

#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

Field dust_of(const Volume& volume, const Scene& scene) {
  const int channel = scene.transfers.empty() ? 0 : scene.transfers.front().channel;
  return volume.field(std::min(channel, volume.channels - 1), std::min(scene.frame, volume.frames - 1));
}

/// The extinction at the middles of a few cells, which divide the box evenly.
class CoarseDust {
 public:
  static constexpr int side = 20;

  CoarseDust(const Volume& volume, const Scene& scene)
      : geometry_(volume.geometry), voxels_(glm::dvec3(volume.dims) / double{side}) {
    const Field field = dust_of(volume, scene);
    for (int i = 0; i < side * side * side; ++i) {
      const glm::dvec3 cell(i % side, i / side % side, i / (side * side));
      const double value = field.value((cell + 0.5) * voxels_);
      extinctions_.push_back(
          std::isfinite(value) ? std::max(value, 0.0) * scene.dust.extinction * scene.density : 0.0);
    }
  }

  double at(const glm::ivec3& cell) const { return extinctions_[(cell.z * side + cell.y) * side + cell.x]; }
  glm::dvec3 middle_of(const glm::ivec3& cell) const {
    return geometry_.to_world((glm::dvec3(cell) + 0.5) * voxels_ - 0.5);
  }
  glm::dvec3 in_cells(const glm::dvec3& world) const { return (geometry_.to_index(world) + 0.5) / voxels_; }
  glm::dvec3 cell_size() const { return geometry_.spacing() * voxels_; }

  /// The optical depth from a cell's middle to a point that is `distance` away in the world.
  double depth(const glm::ivec3& cell, const glm::dvec3& to, double distance) const {
    const glm::dvec3 way = to - (glm::dvec3(cell) + 0.5);
    const double cells = glm::length(way);
    double sum = 0.0;
    for (int i = 1; i < cells; ++i) {
      const glm::ivec3 next(glm::floor(glm::dvec3(cell) + 0.5 + way * (i / cells)));
      if (next != glm::clamp(next, 0, side - 1)) break;
      sum += at(next) * distance / cells;
    }
    return sum;
  }

 private:
  const Geometry& geometry_;
  glm::dvec3 voxels_;
  std::vector<double> extinctions_;
};

}  // namespace

std::optional<std::string> dust_note(const Volume& volume, const Scene& scene) {
  if (scene.mode != Mode::nebula) return std::nullopt;
  const Field field = dust_of(volume, scene);
  const std::size_t count = with_voxel_type(field.type, [&]<class T>(T) {
    const auto* const voxels = reinterpret_cast<const T*>(field.voxels);
    const auto is_empty = [&](T stored) {
      const double value = field.rescale.apply(static_cast<double>(stored));
      return value < 0.0 || !std::isfinite(value);
    };
    return tbb::parallel_reduce(
        tbb::blocked_range(voxels, voxels + field.count(), 1 << 16), std::size_t{0},
        [&](const auto& range, std::size_t sum) {
          return sum + std::count_if(range.begin(), range.end(), is_empty);
        },
        std::plus{});
  });
  if (count == 0) return std::nullopt;
  return fmt::format("{} of {} voxels are negative, NaN or infinite, and count as empty", count,
                     field.count());
}

double nebula_radiance(const Volume& volume, const Scene& scene) {
  constexpr int side = CoarseDust::side;
  const CoarseDust dust(volume, scene);
  const double near = 0.5 * glm::length(dust.cell_size());
  std::vector<std::pair<glm::dvec3, double>> stars;  // In cells, and the luminance
  for (const Star& star : scene.stars)
    stars.emplace_back(dust.in_cells(star.position), luminance_of(power_of(star)));
  const auto source = [&](const glm::ivec3& cell) {
    double light = 0.0;
    for (std::size_t i = 0; i < stars.size(); ++i) {
      const double distance = glm::distance(scene.stars[i].position, dust.middle_of(cell));
      // Light that is scattered forwards goes on much as before.
      const double depth = dust.depth(cell, stars[i].first, distance) * (1.0 - 0.7 * scene.dust.albedo);
      light += stars[i].second * std::exp(-depth) /
               std::pow(4.0 * std::numbers::pi * std::max(distance, near), 2.0);
    }
    return light * scene.dust.albedo + luminance_of(scene.dust.emission);
  };

  // The columns along z, seen from both ends.
  std::vector<double> radiances;
  for (int column = 0; column < side * side; ++column) {
    double from_below = 0.0, from_above = 0.0, transmittance = 1.0;
    for (glm::ivec3 cell(column % side, column / side, 0); cell.z < side; ++cell.z) {
      const double taken = -std::expm1(-dust.at(cell) * dust.cell_size().z);
      const double light = taken > 0.0 ? taken * source(cell) : 0.0;
      from_below += transmittance * light;
      from_above += light - from_above * taken;
      transmittance *= 1.0 - taken;
    }
    if (from_above > 0.0) radiances.insert(radiances.end(), {from_below, from_above});
  }
  if (radiances.empty()) return 0.0;
  const auto bright = radiances.begin() + std::ssize(radiances) * 9 / 10;
  std::ranges::nth_element(radiances, bright);
  return *bright;
}

}  // namespace volrender
