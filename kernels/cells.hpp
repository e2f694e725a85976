#pragma once

#include <cstdint>

#include <glm/vec3.hpp>

namespace volrender {

/// What a cell asks of the rays that come near it. Each demand implies those before it.
enum class Demand {
  samples,  ///< It is not empty
  medium,   ///< A stride of at most 2 steps; otherwise strides are 4
  fine,     ///< A stride of 1 step
};

// A cell's word has a group of bits for each Demand. Bit r of a group says that some cell within
// cell_radius(r) cells, along every axis, makes that demand. One load thus answers for a whole box of cells.
inline constexpr int cell_radius_count = 5;
constexpr int cell_radius(int bit) { return bit < 3 ? bit + 1 : 3 * bit - 4; }  // 1, 2, 3, 5, 8
inline constexpr int largest_cell_radius = cell_radius(cell_radius_count - 1);

constexpr int demand_bits(Demand demand) {
  return ((1 << cell_radius_count) - 1) << cell_radius_count * static_cast<int>(demand);
}

/// The bits of every group for radius number `bit`.
constexpr int radius_bits(int bit) {
  return (1 | 1 << cell_radius_count | 1 << 2 * cell_radius_count) << bit;
}

/// The volume in cubes. Cell i lies between the centres of voxels i * edge and (i + 1) * edge, so that
/// neighbours share a layer of voxels and every interpolated value is within its own cell's range.
struct CellGrid {
  glm::ivec3 size{0};
  int edge = 4;  ///< In voxels
  float per_voxel = 0.25f;
  /// Demands; or for projections, a bound on the scores in a cube of `bound_width` cells, in 65535ths. Its
  /// middle is that of the word's cell, or for an even width the cell's lowest corner.
  const std::uint16_t* words = nullptr;
  int bound_width = 0;
  float first_voxel = 0.5f;  ///< Half a cell before the middle of word 0, in texture coordinates
};

}  // namespace volrender
