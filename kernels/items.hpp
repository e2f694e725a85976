#pragma once

// `run_item` for every ItemJob.

#include "kernels/cell_items.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE void run_item(const GradientJob& job, const glm::ivec3& voxel) {
  const auto across = [&](const glm::ivec3& offset) {
    return finite_or_zero(read(job.values, glm::min(voxel + offset, job.extent - 1)) -
                          read(job.values, glm::max(voxel - offset, glm::ivec3(0))));
  };
  const Vec3 gradient =
      transform(job.from_differences, {across({1, 0, 0}), across({0, 1, 0}), across({0, 0, 1})});
  const Vec3 most_half(65000.0f);
  const float value = finite_or_zero(read(job.values, voxel)) * job.value_scale - 1.0f;
  write(job.gradients, voxel, Vec4{clamp(gradient, most_half * -1.0f, most_half), value});
}

VOLRENDER_INLINE void run_item(const InterleaveJob& job, const glm::ivec3& node) {
  const auto depth = [&](int star) { return min(read(job.parts[star], node), 65000.0f); };
  write(job.to, node, Vec4{{depth(0), depth(1), depth(2)}, depth(3)});
}

}  // namespace volrender::VOLRENDER_LANES
