#pragma once

#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// The linear sRGB colour of a black body, of luminance 1.
glm::dvec3 black_body_color(double kelvin);

double luminance_of(const glm::dvec3& color);

/// Luminosity times colour.
glm::dvec3 power_of(const Star& star);

/// `count` stars around the volume, the brightest above and to the left of the camera. A rig of more stars
/// starts with the places of a rig of fewer, and is as bright in all.
std::vector<Star> star_rig(const Volume& volume, const Camera& camera, int count = 8);

}  // namespace volrender
