#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// Unit vectors at right angles.
struct CameraBasis {
  glm::dvec3 right;
  glm::dvec3 up;
  glm::dvec3 forward;
};

CameraBasis basis_of(const Camera& camera);

/// The picture's height in world units, at the target's depth.
double height_at_target(const Camera& camera);

/// Turns the camera about its target: about `up`, anticlockwise as seen from above, so that it moves to its
/// right; then upwards. `up` stays as it is unless the camera would pass over a pole, when it turns too.
Camera orbit(const Camera& camera, double azimuth_degrees, double elevation_degrees = 0.0);

/// Turns `up` about the line of sight, so that the picture turns anticlockwise.
Camera roll(const Camera& camera, double degrees);

/// Moves what is at the target's depth across the picture by `shift`: right and down, in picture heights.
Camera pan(const Camera& camera, const glm::dvec2& shift);

/// Makes what is at the target's depth `factor` times as large.
Camera zoom(const Camera& camera, double factor);

/// Changes the projection, and keeps the size of what is at the target's depth.
Camera with_projection(const Camera& camera, Projection projection);

/// Keeps the direction of view, and aims at the volume's centre from where its whole box shows in a picture
/// of `size`.
Camera fit(const Camera& camera, const Volume& volume, const glm::ivec2& size);

/// The same for `points` about `target`.
Camera fit(const Camera& camera, const glm::dvec3& target, std::span<const glm::dvec3> points,
           const glm::ivec2& size);

/// A camera on the way from `from` (t = 0) to `to` (t = 1), which swings around the target.
Camera blend(const Camera& from, const Camera& to, double t);

/// Each names the side from which the camera looks.
inline constexpr std::array<std::string_view, 12> view_names{
    "anterior", "posterior", "left", "right", "superior", "inferior", "+x", "-x", "+y", "-y", "+z", "-z"};

/// The unit vector towards the side that one of view_names names. Throws an Error for another name.
glm::dvec3 side_named(std::string_view name);

/// The scene's camera, turned to one of view_names and fitted.
Camera standard_view(const Scene& scene, const Volume& volume, std::string_view name);

/// Where a point shows, in pixels from the picture's top left corner. Unset behind a perspective camera.
std::optional<glm::dvec2> to_pixel(const Camera& camera, const glm::ivec2& size, const glm::dvec3& world);

struct PixelRay {
  glm::dvec3 origin;
  glm::dvec3 direction;  ///< A unit vector
};

/// The inverse of to_pixel. The first pixel's centre is at (0.5, 0.5).
PixelRay ray_through(const Camera& camera, const glm::ivec2& size, const glm::dvec2& pixel);

}  // namespace volrender
