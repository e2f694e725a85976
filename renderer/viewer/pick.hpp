#pragma once

#include <optional>

#include "renderer/scene/scene.hpp"

namespace volrender::viewer {

/// The point of the volume that a pixel mostly shows, to about a voxel. Unset where it shows nothing.
std::optional<glm::dvec3> pick(const Volume& volume, const Scene& scene, const glm::dvec2& pixel);

}  // namespace volrender::viewer
