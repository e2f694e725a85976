#pragma once

#include <array>
#include <limits>
#include <vector>

#include "renderer/backend/voxel_box.hpp"

namespace volrender {

/// Of the finite values as they are stored, not rescaled; low > high if there is none.
struct StoredRange {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  double width() const { return empty() ? 0.0 : high - low; }
};

StoredRange merge(const StoredRange& a, const StoredRange& b);

/// The range of values in each small block of a box. One pass over the voxels thus serves any way of bricking
/// them.
class ValueBlocks {
 public:
  ValueBlocks(const Field& field, const VoxelBox& box);

  /// Holds all the values in `part` of the box, and perhaps some around it.
  StoredRange range_in(const VoxelBox& part) const;

  /// The same for the layers of blocks across `axis` from `first` up to `end`.
  StoredRange range_in_layers(int axis, int first, int end) const;

  int edge() const { return edge_; }

 private:
  VoxelBox box_;
  int edge_;
  glm::ivec3 counts_;
  std::vector<StoredRange> ranges_;
  std::array<std::vector<StoredRange>, 3> layers_;
};

}  // namespace volrender
