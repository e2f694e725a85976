#pragma once

// `run_item` for the jobs that fill Majorants.

#include "kernels/cell_items.hpp"
#include "kernels/passes/trace_jobs.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE float densest_between(const TransferCurve& curve, const CellRange& levels) {
  if (levels.low > levels.high) return 0.0f;
  const CurvePoint low(curve, levels.low), high(curve, levels.high);
  float densest = max(low.medium_at(low.level).w, high.medium_at(high.level).w);
  for (int knot = low.index + 1; knot <= high.index; ++knot)
    densest = max(densest, curve.knots[knot].medium.w);
  return densest;
}

VOLRENDER_INLINE void run_item(const MajorantJob& job, const glm::ivec3& block) {
  const glm::ivec3 first = block * job.cells_per_block;
  const glm::ivec3 end = glm::min(first + job.cells_per_block, job.cells);
  float bound = 0.0f;
  for (int i = 0; i < job.channel_count; ++i) {
    CellRange range{huge, -huge};
    for (int z = first.z; z < end.z; ++z) {
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
          const CellRange cell = job.ranges[i][flat_index({x, y, z}, job.cells)];
          range = {min(range.low, cell.low), max(range.high, cell.high)};
        }
      }
    }
    bound += densest_between(job.channels[i].curve, levels_of(range, job.channels[i].to_level));
  }
  job.values[flat_index(block, job.size)] =
      bound > 0.0f ? clamp(bound * job.slack, job.least, job.most) : 0.0f;
}

VOLRENDER_INLINE void run_item(const ClearanceJob& job, const glm::ivec3& block) {
  const glm::ivec3 along(job.axis == 0, job.axis == 1, job.axis == 2);
  // How far the nearest block with matter is, over the axes before this one.
  const auto distance_from = [&](int offset) {
    const float value =
        job.from[flat_index(glm::clamp(block + offset * along, glm::ivec3(0), job.size - 1), job.size)];
    return value > 0.0f ? 0 : job.axis == 0 ? ClearanceJob::furthest : 1 - to_int(value);
  };
  int distance = distance_from(0);
  for (int offset = 1; offset < distance; ++offset) {
    distance = min(distance, max(offset, min(distance_from(-offset), distance_from(offset))));
  }
  const int index = flat_index(block, job.size);
  job.to[index] = distance == 0 ? job.from[index] : to_real(1 - distance);
}

}  // namespace volrender::VOLRENDER_LANES
