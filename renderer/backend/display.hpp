#pragma once

#include <span>

#include "renderer/scene/scene.hpp"

namespace volrender {

struct Target;

/// Applies brightness, tone mapping and the background to linear pixels, in place, as a display frame does.
/// The result is still premultiplied, so it can be filtered and drawn on.
void develop(const Scene& scene, std::span<glm::vec4> pixels);

/// How a kernel's pixels become the scene's, without the place that they go to.
Target target_of(const Scene& scene);

}  // namespace volrender
