#pragma once

#include <glm/vec3.hpp>

namespace volrender {

/// What a ray has gathered in a part of the volume. All zeros is a ray that has met nothing.
struct alignas(16) RayState {
  glm::vec3 color{0.0f};
  float value = 0.0f;  ///< Projections: 1 + the best score, or the integral of the level
  glm::vec3 opacity{0.0f};
  float length = 0.0f;  ///< Of that integral
};

}  // namespace volrender
