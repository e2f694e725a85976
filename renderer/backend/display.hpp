#pragma once

#include <span>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// Applies brightness, tone mapping and the background to linear pixels, in place, as a display frame does.
/// The result is still premultiplied, so it can be filtered and drawn on.
void develop(const Scene& scene, std::span<glm::vec4> pixels);

}  // namespace volrender
