#include "renderer/scene/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/glm.hpp>

#include "renderer/scene/dust.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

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

/// The radiance of a nebula's brighter parts, roughly, from whatever side it is seen. 0 if it is dark.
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

}  // namespace

double default_exposure(const Scene& scene, const Volume& volume) {
  constexpr double wanted_radiance = 0.35;
  const double radiance = scene.mode == Mode::nebula ? nebula_radiance(volume, scene) : 0.0;
  if (std::isnormal(radiance)) return wanted_radiance / radiance;

  // The light that reaches the middle from all sides or, given a direction, a surface there that faces it.
  const auto irradiance = [&](const glm::dvec3& normal) {
    double sum = 0.0;
    for (const Star& star : scene.stars) {
      // A star inside the volume is judged by the light that it gives a part of the way out.
      const glm::dvec3 way = star.position - volume.center();
      const double distance = std::max(glm::length(way), 0.3 * volume.radius());
      const bool beyond = normal != glm::dvec3(0.0) && distance > volume.radius();
      sum += (beyond ? std::max(glm::dot(way, normal) / distance, 0.0) : 1.0) * luminance_of(power_of(star)) /
             (4.0 * std::numbers::pi * distance * distance);
    }
    return sum;
  };
  constexpr double wanted_in_all = 3.0;
  constexpr double most_on_a_surface = 1.2;
  double scale = irradiance(glm::dvec3(0.0)) / wanted_in_all;
  for (const Star& star : scene.stars) {
    if (scene.mode == Mode::nebula || star.position == volume.center()) continue;
    scale = std::max(scale, irradiance(glm::normalize(star.position - volume.center())) / most_on_a_surface);
  }
  return std::isnormal(scale) ? 1.0 / scale : 1.0;
}

}  // namespace volrender
