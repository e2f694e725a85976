#include "renderer/scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/gtc/quaternion.hpp>

#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

double height_per_depth(const Camera& camera) { return 2.0 * std::tan(glm::radians(camera.fov_degrees) / 2); }

glm::dquat turn(double degrees, const glm::dvec3& axis) {
  return glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
}

}  // namespace

CameraBasis basis_of(const Camera& camera) {
  const glm::dvec3 forward = glm::normalize(camera.target - camera.position);
  const glm::dvec3 right = glm::normalize(glm::cross(forward, camera.up));
  return {right, glm::cross(right, forward), forward};
}

double height_at_target(const Camera& camera) {
  if (camera.projection == Projection::orthographic) return camera.height;
  return glm::distance(camera.position, camera.target) * height_per_depth(camera);
}

Camera orbit(const Camera& camera, double azimuth_degrees, double elevation_degrees) {
  const CameraBasis basis = basis_of(camera);
  const glm::dquat rotation = turn(azimuth_degrees, camera.up) * turn(-elevation_degrees, basis.right);
  Camera result = camera;
  result.position = camera.target + rotation * (camera.position - camera.target);
  const double sine = std::clamp(-glm::dot(basis.forward, glm::normalize(camera.up)), -1.0, 1.0);
  constexpr double highest_degrees = 89.5;
  if (elevation_degrees != 0.0 &&
      std::abs(glm::degrees(std::asin(sine)) + elevation_degrees) > highest_degrees) {
    result.up = rotation * basis.up;
  }
  return result;
}

Camera roll(const Camera& camera, double degrees) {
  Camera result = camera;
  result.up = turn(degrees, camera.target - camera.position) * camera.up;
  return result;
}

Camera pan(const Camera& camera, const glm::dvec2& shift) {
  const CameraBasis basis = basis_of(camera);
  const glm::dvec3 move = height_at_target(camera) * (shift.y * basis.up - shift.x * basis.right);
  Camera result = camera;
  result.position += move;
  result.target += move;
  return result;
}

Camera zoom(const Camera& camera, double factor) {
  Camera result = camera;
  if (camera.projection == Projection::orthographic) {
    result.height /= factor;
  } else {
    result.position = camera.target + (camera.position - camera.target) / factor;
  }
  return result;
}

Camera with_projection(const Camera& camera, Projection projection) {
  if (projection == camera.projection) return camera;
  Camera result{camera.position, camera.target, camera.up, projection};
  if (projection == Projection::orthographic) {
    result.height = height_at_target(camera);
  } else {
    result.position = camera.target - basis_of(camera).forward * camera.height / height_per_depth(result);
  }
  return result;
}

Camera fit(const Camera& camera, const glm::dvec3& target, std::span<const glm::dvec3> points,
           const glm::ivec2& size) {
  constexpr double margin = 1.06;
  const CameraBasis basis = basis_of(camera);
  double height = 0.0;
  double distance = 0.0;
  for (const glm::dvec3& point : points) {
    const glm::dvec3 offset = point - target;
    const double needed = 2.0 * margin *
                          std::max(std::abs(glm::dot(offset, basis.up)),
                                   std::abs(glm::dot(offset, basis.right)) * size.y / size.x);
    height = std::max(height, needed);
    // At least this far, the camera can orbit without entering the points.
    distance = std::max({distance, needed / height_per_depth(camera) - glm::dot(offset, basis.forward),
                         margin * glm::length(offset)});
  }
  Camera result = camera;
  result.target = target;
  result.position = target - distance * basis.forward;
  if (camera.projection == Projection::orthographic) result.height = height;
  return result;
}

Camera fit(const Camera& camera, const Volume& volume, const glm::ivec2& size) {
  std::array<glm::dvec3, 8> corners;
  for (int i = 0; i < 8; ++i) {
    const glm::ivec3 corner{i & 1, (i >> 1) & 1, i >> 2};
    corners[i] = volume.geometry.to_world(glm::dvec3(corner * volume.dims) - 0.5);
  }
  return fit(camera, volume.center(), corners, size);
}

glm::dvec3 side_named(std::string_view name) {
  constexpr glm::dvec3 x{1, 0, 0};
  constexpr glm::dvec3 y{0, 1, 0};
  constexpr glm::dvec3 z{0, 0, 1};
  const std::array<glm::dvec3, view_names.size()> sides{-y, y, x, -x, z, -z, x, -x, y, -y, z, -z};
  const auto* const found = std::find(view_names.begin(), view_names.end(), name);
  if (found == view_names.end()) {
    throw Error(fmt::format("there is no view \"{}\"; use one of {}", name, fmt::join(view_names, ", ")));
  }
  return sides[found - view_names.begin()];
}

Camera standard_view(const Scene& scene, const Volume& volume, std::string_view name) {
  Camera camera = scene.camera;
  camera.target = glm::dvec3(0.0);
  camera.position = side_named(name);
  // From above and below, a patient's front is up.
  camera.up = camera.position.z == 0.0 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, name.ends_with('z') ? 1 : -1, 0);
  return fit(camera, volume, scene.size);
}

std::optional<glm::dvec2> to_pixel(const Camera& camera, const glm::ivec2& size, const glm::dvec3& world) {
  const CameraBasis basis = basis_of(camera);
  const glm::dvec3 offset = world - camera.position;
  const double height = camera.projection == Projection::orthographic
                            ? camera.height
                            : glm::dot(offset, basis.forward) * height_per_depth(camera);
  if (height <= 0.0) return std::nullopt;
  return 0.5 * glm::dvec2(size) +
         size.y / height * glm::dvec2(glm::dot(offset, basis.right), -glm::dot(offset, basis.up));
}

PixelRay ray_through(const Camera& camera, const glm::ivec2& size, const glm::dvec2& pixel) {
  const CameraBasis basis = basis_of(camera);
  const glm::dvec2 place = (pixel - 0.5 * glm::dvec2(size)) / static_cast<double>(size.y);
  const glm::dvec3 across = place.x * basis.right - place.y * basis.up;
  if (camera.projection == Projection::orthographic) {
    return {camera.position + camera.height * across, basis.forward};
  }
  return {camera.position, glm::normalize(basis.forward + height_per_depth(camera) * across)};
}

Camera blend(const Camera& from, const Camera& to, double t) {
  const auto orientation = [](const Camera& camera) {
    const CameraBasis basis = basis_of(camera);
    return glm::quat_cast(glm::dmat3(basis.right, basis.up, -basis.forward));
  };
  const auto by_ratio = [t](double a, double b) { return a * std::pow(b / a, t); };
  const Camera end = with_projection(to, from.projection);
  const glm::dmat3 axes = glm::mat3_cast(glm::slerp(orientation(from), orientation(end), t));
  Camera result = from;
  result.target = glm::mix(from.target, end.target, t);
  result.position = result.target + axes[2] * by_ratio(glm::distance(from.position, from.target),
                                                       glm::distance(end.position, end.target));
  // A shared `up` keeps the horizon level all the way.
  const bool level = from.up == end.up && std::abs(glm::dot(axes[2], glm::normalize(from.up))) < 0.99;
  if (!level) result.up = axes[1];
  result.fov_degrees = glm::mix(from.fov_degrees, end.fov_degrees, t);
  result.height = by_ratio(from.height, end.height);
  return result;
}

}  // namespace volrender
