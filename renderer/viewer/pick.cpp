#include "renderer/viewer/pick.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/channels.hpp"
#include "renderer/scene/transfer.hpp"
#include "renderer/viewer/slice.hpp"

namespace volrender::viewer {
namespace {

constexpr int most_samples = 8192;

struct Sample {
  glm::dvec3 world;
  double value;  ///< Of the first channel shown
  double alpha;  ///< Of the ray up to here
};

bool is_kept(const Volume& volume, const Scene& scene, const glm::dvec3& world) {
  const glm::dvec3 in_box = (volume.geometry.to_index(world) + 0.5) / glm::dvec3(volume.dims);
  if (glm::any(glm::lessThan(in_box, scene.crop.low)) || glm::any(glm::greaterThan(in_box, scene.crop.high)))
    return false;
  const auto removing = std::ranges::count_if(scene.clip_planes, [&](const ClipPlane& plane) {
    return glm::dot(world - plane.point, plane.normal) > 0.0;
  });
  return removing == 0 || (scene.cutaway && removing < std::ssize(scene.clip_planes));
}

double transmittance(const Scene& scene, const Transfer& transfer, double value, double length) {
  if (std::isnan(value)) return 1.0;
  if (scene.mode == Mode::iso) return value >= scene.iso_value ? 0.0 : 1.0;
  const double path = length * scene.density;
  if (scene.mode == Mode::nebula) return std::exp(-std::max(value, 0.0) * scene.dust.extinction * path);
  return std::pow(1.0 - evaluate(transfer, value).opacity, path / transfer.unit_distance);
}

std::vector<Sample> samples_along(const Volume& volume, const Scene& scene, const PixelRay& ray) {
  const double radius = volume.radius();
  const double step = std::max(volume.geometry.smallest_spacing() / 2, 2 * radius / most_samples);
  const double start = std::max(glm::dot(volume.center() - ray.origin, ray.direction) - radius, 0.0);
  std::vector<Sample> samples;
  double through = 1.0;
  for (int i = 0; i * step < 2 * radius; ++i) {
    const glm::dvec3 world = ray.origin + (start + i * step) * ray.direction;
    const std::optional<glm::ivec3> voxel = voxel_at(volume, world);
    if (!voxel || !is_kept(volume, scene, world)) continue;
    const auto value_of = [&](const Transfer& each) {
      return volume.field(each.channel, scene.frame).value(*voxel);
    };
    for (const Transfer& each : channels_drawn(scene))
      through *= transmittance(scene, each, value_of(each), step);
    const double value = value_of(scene.transfers.front());
    if (!std::isnan(value)) samples.push_back({world, value, 1.0 - through});
  }
  return samples;
}

}  // namespace

std::optional<glm::dvec3> pick(const Volume& volume, const Scene& scene, const glm::dvec2& pixel) {
  const std::vector<Sample> samples =
      samples_along(volume, scene, ray_through(scene.camera, scene.size, pixel));
  if (samples.empty() || samples.back().alpha < 1.0 / 255) return std::nullopt;
  if (scene.mode == Mode::mip) return std::ranges::max_element(samples, {}, &Sample::value)->world;
  if (scene.mode == Mode::minip) return std::ranges::min_element(samples, {}, &Sample::value)->world;
  return std::ranges::lower_bound(samples, samples.back().alpha / 2, {}, &Sample::alpha)->world;
}

}  // namespace volrender::viewer
