#pragma once

#include <span>

#include "renderer/scene/scene.hpp"

namespace volrender {

struct Target;

/// The exposed radiance of a white surface in a traced scan, under light that the exposure makes 1.
inline constexpr double traced_white = 1.4;

/// What kernels multiply star light by.
double exposure_of(const Scene& scene);

/// Applies brightness, tone mapping and the background to linear pixels, in place, as a display frame does.
/// The result is still premultiplied, so it can be filtered and drawn on.
void develop(const Scene& scene, std::span<glm::vec4> pixels);

/// How a kernel's pixels become the scene's, without the place that they go to.
Target target_of(const Scene& scene);

}  // namespace volrender
