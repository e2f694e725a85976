#pragma once

#include "kernels/lanes.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE int direction_bin(const Vec3& direction) {
  const Vec3 size = abs(direction);
  const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  const float along = axis == 0 ? direction.x : axis == 1 ? direction.y : direction.z;
  const float edge = 0.26f * abs(along);  // Gives the bins nearly equal solid angles
  const auto third = [edge](float x) { return x < -edge ? 0 : x > edge ? 2 : 1; };
  return (2 * axis + (along < 0.0f ? 1 : 0)) * 9 + 3 * third(axis == 0 ? direction.y : direction.x) +
         third(axis == 2 ? direction.y : direction.z);
}

}  // namespace volrender::VOLRENDER_LANES
