#include "renderer/backend/light/star_spots.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/trigonometric.hpp>

#include "kernels/passes/pass.hpp"
#include "renderer/backend/display.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

/// It is placed by its point nearest to `center`, so that a far star or eye costs no precision.
Sightline sightline(const glm::dvec3& star, const glm::dvec3& direction, double length,
                    const glm::dvec3& center) {
  const double middle = glm::dot(center - star, direction);
  const auto bounded = [](double t) { return static_cast<float>(std::clamp(t, -1e30, 1e30)); };
  return {star + direction * middle, direction, bounded(-middle), bounded(length - middle)};
}

}  // namespace

StarSpots star_spots(Device& device, const Scene& scene, const MarchSpace& space, const PixelRegion& region,
                     const LightField& field, const glm::vec3& reddening) {
  const Camera& camera = scene.camera;
  const CameraBasis basis = basis_of(camera);
  const bool perspective = camera.projection == Projection::perspective;
  std::vector<Spot> spots;
  std::vector<Sightline> sightlines;
  for (const Star& star : scene.stars) {
    const glm::dvec3 offset = star.position - camera.position;
    const double depth = glm::dot(offset, basis.forward);
    if (!(depth > 0.0)) continue;
    const glm::dvec3 to_eye = perspective ? -offset : -depth * basis.forward;
    const double distance = glm::length(to_eye);
    const double pixel =
        (perspective ? 2.0 * depth * std::tan(0.5 * glm::radians(camera.fov_degrees)) : camera.height) /
        scene.size.y;
    const glm::dvec2 across(glm::dot(offset, basis.right), -glm::dot(offset, basis.up));
    // The star's intensity, over the area that a pixel shows of it.
    const double to_flux = exposure_of(scene) / (4.0 * std::numbers::pi * pixel * pixel * depth / distance);
    spots.push_back({across / pixel + 0.5 * glm::dvec2(scene.size - 1) - glm::dvec2(region.origin),
                     static_cast<float>(std::min(star.radius / pixel, 1e9)),
                     glm::min(power_of(star) * to_flux, 1e30)});
    sightlines.push_back(sightline(space.from_world(star.position), to_eye / distance,
                                   distance / space.step_length(), field.center()));
  }
  if (spots.empty()) return {};

  // Stars look alike at any size of picture, but are never so sharp that they flicker between pixels.
  StarSpots result{device.copy_of(spots), static_cast<int>(spots.size()),
                   std::max(static_cast<float>(scene.size.y) / 1000.0f, 0.6f)};
  const Buffer<Sightline> lines = device.copy_of(sightlines);
  device.run(Pass{SpotJob{field.grid, reddening, 0.5f * field.spacing(), lines.get(), result.spots.get()}},
             {result.count, 1, 1});
  return result;
}

}  // namespace volrender
