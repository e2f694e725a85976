#include "renderer/scene/stars.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace volrender {
namespace {

/// The CIE 1931 observer, by the multi-lobe fit of Wyman, Sloan and Shirley.
glm::dvec3 color_matching(double nm) {
  const auto lobe = [nm](double peak, double width_below, double width_above) {
    const double x = (nm - peak) / (nm < peak ? width_below : width_above);
    return std::exp(-0.5 * x * x);
  };
  return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
          0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
          1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

struct RigPlace {
  double azimuth_degrees;  ///< To the right of the camera
  double elevation_degrees;
  double share;
  double kelvin;
};

RigPlace rig_place(int index) {
  // A key, a fill and two rims for the first view; the rest keep every other side lit.
  constexpr RigPlace studio[] = {{-18, 30, 1.0, 5900},  {44, 8, 0.55, 6500},  {125, 25, 0.9, 9500},
                                 {-128, 15, 0.7, 4800}, {0, -28, 0.14, 6000}, {25, 65, 0.12, 6500},
                                 {-65, -5, 0.22, 7000}, {180, -30, 0.3, 6500}};
  if (index < std::ssize(studio)) return studio[index];
  const double height = 2.0 * std::fmod(index * std::numbers::sqrt2, 1.0) - 1.0;
  return {index * 137.508, glm::degrees(std::asin(height)), 0.12, 6500};
}

}  // namespace

double luminance_of(const glm::dvec3& color) { return glm::dot(color, {0.2126, 0.7152, 0.0722}); }

glm::dvec3 black_body_color(double kelvin) {
  constexpr double second_radiation_constant_nm = 1.438776877e7;
  glm::dvec3 xyz{0.0};
  for (int nm = 380; nm <= 780; nm += 5) {
    xyz +=
        color_matching(nm) / (std::pow(nm, 5.0) * std::expm1(second_radiation_constant_nm / (nm * kelvin)));
  }
  xyz /= xyz.y;
  const glm::dvec3 rgb =
      glm::max(glm::dvec3{glm::dot(xyz, {3.2406, -1.5372, -0.4986}), glm::dot(xyz, {-0.9689, 1.8758, 0.0415}),
                          glm::dot(xyz, {0.0557, -0.2040, 1.0570})},
               0.0);
  return rgb / luminance_of(rgb);
}

glm::dvec3 power_of(const Star& star) {
  return star.luminosity * (star.temperature ? black_body_color(*star.temperature) : star.color);
}

std::vector<Star> star_rig(const Volume& volume, const Camera& camera, int count) {
  const glm::dvec3 back = glm::normalize(camera.position - camera.target);
  const glm::dvec3 right = glm::normalize(glm::cross(camera.up, back));
  const glm::dvec3 up = glm::cross(back, right);
  double all_shares = 0.0;
  for (int i = 0; i < count; ++i) all_shares += rig_place(i).share;

  std::vector<Star> stars;
  for (int i = 0; i < count; ++i) {
    const RigPlace place = rig_place(i);
    const double azimuth = glm::radians(place.azimuth_degrees);
    const double elevation = glm::radians(place.elevation_degrees);
    const glm::dvec3 direction =
        std::cos(elevation) * (std::cos(azimuth) * back + std::sin(azimuth) * right) +
        std::sin(elevation) * up;
    stars.push_back({.position = volume.center() + 3.0 * volume.radius() * direction,
                     .luminosity = 100.0 * place.share / all_shares,
                     .temperature = place.kelvin,
                     .radius = 0.3 * volume.radius()});
  }
  return stars;
}

}  // namespace volrender
