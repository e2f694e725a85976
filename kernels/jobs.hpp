#pragma once

// Jobs build the data that the marcher derives from a volume. Each is done once for every point of its
// `extent`, in any order: item jobs by a function `run_item`, lane jobs by `run_lanes`, which takes a row of
// points.

#include <variant>

#include "kernels/march_params.hpp"

namespace volrender {

/// The lowest and highest finite texel of a cell; low > high if it has none.
struct alignas(8) CellRange {
  float low, high;
};

constexpr int flat_index(const glm::ivec3& at, const glm::ivec3& extent) {
  return (at.z * extent.y + at.y) * extent.x + at.x;
}

struct CellRangeJob {
  glm::ivec3 extent;
  Texture values;
  int edge;  ///< 2, 4 or 8
  CellRange* ranges;
};

/// What each cell demands by itself, for one channel.
struct CellDemandJob {
  glm::ivec3 extent;
  const CellRange* ranges;
  ToLevel to_level;
  TransferCurve curve;
  const double* variations;  ///< At each knot, how much the medium has changed over all lower levels
  float least_extinction;    ///< Below which a cell is empty
  float shading_change;      ///< How much lighting can change a sample's colour within a cell
  float change_limits[2];    ///< Beyond which a cell demands medium, then fine, strides
  float deepest_stride;      ///< In halvings
  bool adds;                 ///< To the demands of earlier channels
  std::uint16_t* words;
};

/// Which cells the isosurface at level 0 passes through.
struct CellCrossingJob {
  glm::ivec3 extent;
  const CellRange* ranges;
  ToLevel to_level;
  std::uint16_t* words;
};

/// The most that a projection can score in each cell.
struct CellBoundJob {
  glm::ivec3 extent;
  const CellRange* ranges;
  ToLevel to_level;
  bool inverted;
  std::uint16_t* words;
};

/// Spreads cells' words to their neighbours along one axis.
struct CellSpreadJob {
  glm::ivec3 extent;
  const std::uint16_t* from;
  std::uint16_t* to;
  int axis;
  int bound_width;  ///< 0 for demands
};

/// Fills Channel::gradients.
struct GradientJob {
  glm::ivec3 extent;
  Texture values;
  Texture gradients;
  glm::mat3 from_differences;
  float steepest_difference;
};

/// Adds one brick's share of the extinction at nodes of the shadow grid, averaged over their cells.
struct ExtinctionJob {
  glm::ivec3 extent;
  glm::ivec3 first_node;
  glm::ivec3 nodes;  ///< Of the whole grid
  OwnedBox box;
  Affine to_march;  ///< From node indices
  Affine to_voxels;
  Clip clip;
  int samples_per_axis;
  float most_extinction;
  bool nearest;
  int channel_count;
  Channel channels[most_channels];
  float* sums;
};

/// Copies an array into a texture of floats.
struct FillJob {
  glm::ivec3 extent;
  const float* from;
  Texture to;
};

/// One pass of the integration of extinction towards a star. Each pass adds up `radix` stretches of the pass
/// before, which lie on the same line to the star, so the whole way takes a logarithmic number of fetches.
struct DepthJob {
  static constexpr int radix = 4;

  glm::ivec3 extent;
  glm::mat3 to_march;  ///< From node indices, without the offset
  glm::vec3 star;      ///< In node indices
  float stretch;       ///< In steps
  bool first;          ///< Whether `from` holds extinctions, and not depths over one stretch
  Texture from;
  Texture to;
};

/// Puts four stars' depths in one texel.
struct InterleaveJob {
  glm::ivec3 extent;
  Texture parts[4];
  Texture to;
};

/// A texture and its packed form, which pack_items.hpp describes.
struct Pack {
  Texture texture;
  std::uint64_t* words = nullptr;
  std::uint32_t unit = 1;  ///< The texels' bits, read as integers, differ by multiples of this

  constexpr glm::ivec3 blocks() const { return (texture.size + 3) / 4; }
};

/// An item is a block. The length must start as that of the headers.
struct PackJob {
  glm::ivec3 extent;
  Pack pack;
};

/// An item is a block's column along z.
struct UnpackJob {
  glm::ivec3 extent;
  Pack pack;
};

using ItemJob = std::variant<CellRangeJob, CellDemandJob, CellCrossingJob, CellBoundJob, CellSpreadJob,
                             GradientJob, FillJob, InterleaveJob, PackJob, UnpackJob>;
using LaneJob = std::variant<ExtinctionJob, DepthJob>;

template <class... Jobs>
glm::ivec3 extent_of(const std::variant<Jobs...>& job) {
  return std::visit([](const auto& one) { return one.extent; }, job);
}

}  // namespace volrender
