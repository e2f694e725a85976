#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "renderer/io/load.hpp"

namespace volrender {

enum class Mode { composite, mip, minip, average, iso, nebula };
enum class Lighting { none, headlight, stars, traced };
enum class Scattering { single, multiresolution, multiple };
enum class Interpolation { linear, nearest };
enum class Projection { perspective, orthographic };

struct TransferPoint {
  double value = 0.0;  ///< In the data's own units
  glm::dvec3 color{1.0};
  double opacity = 0.0;

  bool operator==(const TransferPoint&) const = default;
};

/// Multiplies extinction by 0 where the gradient is `low` or less, rising linearly to 1 at `high`.
/// Both are in data units per world unit.
struct GradientOpacity {
  double low = 0.0;
  double high = 1.0;

  bool operator==(const GradientOpacity&) const = default;
};

/// How one channel's values become colour and opacity.
struct Transfer {
  int channel = 0;
  std::vector<TransferPoint> points;  ///< In order of value; linear between them, clamped outside
  double unit_distance = 1.0;         ///< A path of length s has alpha 1 - (1 - opacity)^(s / unit_distance)
  std::optional<GradientOpacity> gradient_opacity;

  bool operator==(const Transfer&) const = default;
};

struct Material {
  double ambient = 0.25;
  double diffuse = 0.75;
  double specular = 0.0;
  double shininess = 32.0;

  bool operator==(const Material&) const = default;
};

struct Camera {
  glm::dvec3 position{0.0, 0.0, 1.0};
  glm::dvec3 target{0.0};
  glm::dvec3 up{0.0, 1.0, 0.0};
  Projection projection = Projection::perspective;
  double fov_degrees = 30.0;  ///< Vertical; for perspective
  double height = 1.0;        ///< In world units; for orthographic

  bool operator==(const Camera&) const = default;
};

struct Star {
  glm::dvec3 position{0.0};
  double luminosity = 1.0;
  std::optional<double> temperature;  ///< In kelvin; takes the place of `color`
  glm::dvec3 color{1.0};
  double radius = 0.0;  ///< In world units; gives traced lighting its penumbras

  bool operator==(const Star&) const = default;
};

struct Dust {
  double extinction = 1.0;  ///< V band, per world unit, per unit of voxel value
  double albedo = 0.6;
  double g = 0.6;
  double rv = 3.1;
  glm::dvec3 emission{0.0};  ///< The radiance that opaque dust gives off by itself

  bool operator==(const Dust&) const = default;
};

/// The part of the volume that is kept, as fractions of its box along each index axis.
struct Crop {
  glm::dvec3 low{0.0};
  glm::dvec3 high{1.0};

  bool operator==(const Crop&) const = default;
};

/// Removes the half of the world that `normal` points into.
struct ClipPlane {
  glm::dvec3 point{0.0};
  glm::dvec3 normal{0.0, 0.0, 1.0};

  bool operator==(const ClipPlane&) const = default;
};

/// What is drawn over the picture.
struct Annotations {
  bool scale_bar = false;
  bool color_bar = false;
  bool orientation_marker = false;

  bool operator==(const Annotations&) const = default;
};

inline constexpr double smallest_step = 0.001;
inline constexpr double largest_step = 1000.0;
inline constexpr int largest_picture_side = 16384;
inline constexpr int most_supersampling = 8;
inline constexpr int most_transfers = 4;
inline constexpr int most_clip_planes = 6;
inline constexpr int most_stars = 64;

/// Everything that decides a picture, with no value left to a default.
struct Scene {
  std::filesystem::path volume;
  ReadOptions read_options;
  int frame = 0;

  Mode mode = Mode::composite;
  std::vector<Transfer> transfers;  ///< One for each channel shown
  Interpolation interpolation = Interpolation::linear;
  double density = 1.0;  ///< Multiplies extinction
  double iso_value = 0.0;
  Crop crop;
  std::vector<ClipPlane> clip_planes;
  /// Whether the planes remove only what all of them would, as for a wedge, and not what any one would.
  bool cutaway = false;

  Lighting lighting = Lighting::none;
  Material material;
  std::vector<Star> stars;
  /// Star light, in units of luminosity per square world unit, is multiplied by this; 1 is then full white.
  double exposure = 1.0;
  double brightness = 1.0;  ///< Multiplies colour for display, in every mode
  Dust dust;
  Scattering scattering = Scattering::multiple;
  bool show_stars = false;
  int samples = 64;     ///< Paths per pixel with traced lighting
  glm::dvec3 sky{1.0};  ///< The colour of the light that surrounds a traced scan, times `material.ambient`

  Camera camera;
  double step = 0.5;  ///< In units of the smallest voxel spacing
  double stop_opacity = 0.99;
  glm::dvec4 background{0.0, 0.0, 0.0, 1.0};
  glm::ivec2 size{1280, 960};
  int supersampling = 1;  ///< Rays along each side of an exported pixel
  Annotations annotations;

  bool operator==(const Scene&) const = default;
};

inline bool is_projection(Mode mode) {
  return mode == Mode::mip || mode == Mode::minip || mode == Mode::average;
}

inline bool is_star_lit(const Scene& scene) {
  return scene.lighting == Lighting::stars || scene.lighting == Lighting::traced;
}

inline bool is_traced(const Scene& scene) {
  return scene.lighting == Lighting::traced && !is_projection(scene.mode);
}

}  // namespace volrender
