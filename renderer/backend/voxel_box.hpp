#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// The voxels from `low` up to, but without, `high`.
struct VoxelBox {
  glm::ivec3 low{0};
  glm::ivec3 high{0};

  glm::ivec3 size() const { return high - low; }

  VoxelBox grown(int margin, const glm::ivec3& dims) const {
    return {glm::max(low - margin, 0), glm::min(high + margin, dims)};
  }

  bool operator==(const VoxelBox&) const = default;
};

/// The first voxel of row `y` in slice `z` of the box.
template <class T>
const T* row_of(const Field& field, const VoxelBox& box, int y, int z) {
  const std::size_t row = std::size_t{1} * (box.low.z + z) * field.dims.y + box.low.y + y;
  return reinterpret_cast<const T*>(field.voxels) + row * field.dims.x + box.low.x;
}

}  // namespace volrender
