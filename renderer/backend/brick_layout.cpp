#include "renderer/backend/brick_layout.hpp"

#include <algorithm>
#include <cmath>

namespace volrender {

int halo_for(const MarchSpace& space) {
  // A step ends up to half its length beyond the core, interpolation reaches half a voxel further, and a
  // gradient one more.
  return static_cast<int>(std::ceil(0.5 * largest(space.fastest_rates()) + 0.5 - 1e-6)) + 1;
}

glm::ivec3 BrickLayout::stored_size(const glm::ivec3& dims, const VoxelBox& drawn, int halo,
                                    const glm::ivec3& most_stored) {
  return glm::min(drawn.grown(halo, dims).size(), most_stored);
}

BrickLayout::BrickLayout(const glm::ivec3& dims, const VoxelBox& drawn, int halo,
                         const glm::ivec3& most_stored)
    : dims_(dims), drawn_(drawn) {
  const VoxelBox read = drawn.grown(halo, dims);
  const glm::ivec3 size = stored_size(dims, drawn, halo, most_stored);
  core_size_ = glm::max(glm::mix(size - 2 * halo, drawn.size(), glm::equal(size, read.size())), 1);
  counts_ = (drawn.size() + core_size_ - 1) / core_size_;
  for (int i = 0; i < counts_.x * counts_.y * counts_.z; ++i) {
    const glm::ivec3 index{i % counts_.x, i / counts_.x % counts_.y, i / counts_.x / counts_.y};
    const glm::ivec3 low = drawn.low + index * core_size_;
    const glm::ivec3 stored_low = glm::clamp(low - halo, read.low, read.high - size);
    places_.push_back(
        {index, {low, glm::min(low + core_size_, drawn.high)}, {stored_low, stored_low + size}});
  }
}

OwnedBox BrickLayout::owned_box(const BrickPlace& place) const {
  OwnedBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const double middle = 0.5 * dims_[axis];
    if (place.core.low[axis] > 0) box.low[axis] = static_cast<float>(place.core.low[axis] - middle);
    if (place.core.high[axis] < dims_[axis])
      box.high[axis] = static_cast<float>(place.core.high[axis] - middle);
  }
  return box;
}

int BrickLayout::distance(const BrickPlace& place, const glm::dvec3& eye_voxel) const {
  const glm::dvec3 eye = (eye_voxel - glm::dvec3(drawn_.low)) / glm::dvec3(core_size_);
  const glm::ivec3 apart =
      glm::abs(place.index - glm::ivec3(glm::clamp(eye, glm::dvec3(0.0), glm::dvec3(counts_ - 1))));
  return apart.x + apart.y + apart.z;
}

}  // namespace volrender
