#pragma once

#include "kernels/ray_state.hpp"
#include "renderer/scene/scene.hpp"

namespace volrender {

/// The state of a ray that crosses one part of a volume and then another. It is associative.
inline RayState join(Mode mode, const RayState& front, const RayState& back) {
  const glm::vec3 passes = 1.0f - front.opacity;
  const float best = front.value > back.value ? front.value : back.value;
  return {.color = front.color + passes * back.color,
          .value = mode == Mode::average ? front.value + back.value : best,
          .opacity = front.opacity + passes * back.opacity,
          .length = front.length + back.length};
}

}  // namespace volrender
