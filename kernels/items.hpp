#pragma once

// `run_item` for every ItemJob.

#include "kernels/cell_items.hpp"
#include "kernels/pack_items.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE void run_item(const GradientJob& job, const glm::ivec3& voxel) {
  const auto across = [&](const glm::ivec3& offset) {
    return usable_difference(read(job.values, glm::min(voxel + offset, job.extent - 1)) -
                                 read(job.values, glm::max(voxel - offset, glm::ivec3(0))),
                             job.steepest_difference);
  };
  const Vec3 gradient =
      transform(job.from_differences, {across({1, 0, 0}), across({0, 1, 0}), across({0, 0, 1})});
  const float to_fit_half = min(65000.0f / largest(abs(gradient)), 1.0f);
  const float value =
      job.gradients.format == TexelFormat::snorm16x4 ? 2.0f * read(job.values, voxel) - 1.0f : 0.0f;
  write(job.gradients, voxel, Vec4{gradient * to_fit_half, value});
}

VOLRENDER_INLINE void run_item(const FillJob& job, const glm::ivec3& at) {
  store_texel(job.to, at, job.from[flat_index(at, job.extent)]);
}

VOLRENDER_INLINE void run_item(const InterleaveJob& job, const glm::ivec3& node) {
  const auto depth = [&](int star) { return min(read(job.parts[star], node), 65000.0f); };
  write(job.to, node, Vec4{{depth(0), depth(1), depth(2)}, depth(3)});
}

}  // namespace volrender::VOLRENDER_LANES
