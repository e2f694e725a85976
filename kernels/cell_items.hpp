#pragma once

// The items of the jobs that build the cell grid.

#include <glm/common.hpp>

#include "kernels/classify.hpp"
#include "kernels/jobs.hpp"
#include "kernels/repeat.hpp"
#include "kernels/texel_access.hpp"

namespace volrender::VOLRENDER_LANES {

/// Rows of a known length are unrolled, so that a GPU waits for their texels together.
template <int edge>
VOLRENDER_INLINE CellRange range_of(const Texture& values, const glm::ivec3& cell) {
  const glm::ivec3 first = cell * edge;
  const glm::ivec3 last = glm::min(first + edge, values.size - 1);
  CellRange range{huge, -huge};
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      float row[edge + 1];
      read_row(values, {first.x, y, z}, row);
      for (const float texel : row) {
        if (is_finite(texel)) range = {min(range.low, texel), max(range.high, texel)};
      }
    }
  }
  return range;
}

VOLRENDER_INLINE void run_item(const CellRangeJob& job, const glm::ivec3& cell) {
  job.ranges[flat_index(cell, job.extent)] = job.edge == 2   ? range_of<2>(job.values, cell)
                                             : job.edge == 4 ? range_of<4>(job.values, cell)
                                                             : range_of<8>(job.values, cell);
}

VOLRENDER_INLINE CellRange levels_of(const CellRange& texels, const ToLevel& map) {
  if (texels.low > texels.high) return texels;
  const float one = level_of(texels.low, map);
  const float other = level_of(texels.high, map);
  return {min(one, other), max(one, other)};
}

/// How much the medium changes between two points of the curve, ups and downs added.
VOLRENDER_INLINE float variation_between(const CellDemandJob& job, const CurvePoint& low,
                                         const CurvePoint& high) {
  const auto up_to = [&](const CurvePoint& point) {
    const double fraction = (point.level - point.below) / (point.above - point.below);
    return job.variations[point.index] +
           fraction * (job.variations[point.index + 1] - job.variations[point.index]);
  };
  return static_cast<float>(up_to(high) - up_to(low));
}

VOLRENDER_INLINE int demands_of(const CellDemandJob& job, const CellRange& levels) {
  if (levels.low > levels.high) return 0;
  const CurvePoint low(job.curve, levels.low), high(job.curve, levels.high);
  const float variation = variation_between(job, low, high);
  const float densest = 0.5f * (low.medium_at(low.level).w + high.medium_at(high.level).w + variation);
  if (densest <= job.least_extinction) return 0;

  float change = variation;
  if (levels.low < levels.high) {
    // Normals can turn at every voxel. The noise that this adds to a long stride grows with the colour's
    // power.
    const Vec3 one = low.medium_at(low.level).xyz, other = high.medium_at(high.level).xyz;
    change = max(change, densest * max(dot(one, one), dot(other, other)) * job.shading_change);
  }
  // Even where nothing changes, a long stride in dense matter would overshoot the ray's end.
  const bool fine = change > job.change_limits[1] || 2.0f * densest > job.deepest_stride;
  const bool medium = fine || change > job.change_limits[0] || 4.0f * densest > job.deepest_stride;
  return demand_bits(Demand::samples) | (medium ? demand_bits(Demand::medium) : 0) |
         (fine ? demand_bits(Demand::fine) : 0);
}

VOLRENDER_INLINE void run_item(const CellDemandJob& job, const glm::ivec3& cell) {
  const int index = flat_index(cell, job.extent);
  const int earlier = job.adds ? job.words[index] : 0;
  job.words[index] = earlier | demands_of(job, levels_of(job.ranges[index], job.to_level));
}

VOLRENDER_INLINE void run_item(const CellCrossingJob& job, const glm::ivec3& cell) {
  const int index = flat_index(cell, job.extent);
  const CellRange levels = levels_of(job.ranges[index], job.to_level);
  job.words[index] = levels.low <= 0.0f && levels.high >= 0.0f ? 0xffff : 0;
}

VOLRENDER_INLINE void run_item(const CellBoundJob& job, const glm::ivec3& cell) {
  const int index = flat_index(cell, job.extent);
  const CellRange levels = levels_of(job.ranges[index], job.to_level);
  job.words[index] = to_int(saturate(job.inverted ? 1.0f - levels.low : levels.high) * 65535.0f + 0.5f);
}

/// The bits of a cell's word that hold for a cell `distance` away.
constexpr int bits_reaching(int distance) {
  int bits = 0;
  for (int bit = 0; bit < cell_radius_count; ++bit)
    bits |= cell_radius(bit) >= distance ? radius_bits(bit) : 0;
  return bits;
}

VOLRENDER_INLINE void run_item(const CellSpreadJob& job, const glm::ivec3& cell) {
  const int stride = job.axis == 0 ? 1 : job.axis == 1 ? job.extent.x : job.extent.x * job.extent.y;
  const int before = job.axis == 0 ? cell.x : job.axis == 1 ? cell.y : cell.z;
  const int after = job.extent[job.axis] - 1 - before;
  const int index = flat_index(cell, job.extent);
  const auto behind = [&](int distance) -> int { return job.from[index - min(distance, before) * stride]; };
  const auto ahead = [&](int distance) -> int { return job.from[index + min(distance, after) * stride]; };
  int word = job.from[index];
  if (job.bound_width > 0) {
    for (int distance = 1; 2 * distance <= job.bound_width; ++distance)
      word = max(word, max(behind(distance), 2 * distance < job.bound_width ? ahead(distance) : 0));
  } else {
    VOLRENDER_UNROLL(8)
    for (int distance = 1; distance <= largest_cell_radius; ++distance) {
      word |= (behind(distance) | ahead(distance)) & bits_reaching(distance);
    }
  }
  job.to[index] = word;
}

}  // namespace volrender::VOLRENDER_LANES
