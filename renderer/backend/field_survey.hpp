#pragma once

// What the back end must know of a channel's voxels before it stores them. Values are as stored, not
// rescaled.

#include <limits>
#include <vector>

#include "renderer/backend/voxel_box.hpp"

namespace volrender {

/// Of the finite values; low > high if there is none.
struct StoredRange {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool empty() const { return low > high; }
  double width() const { return empty() ? 0.0 : high - low; }
};

StoredRange merge(const StoredRange& a, const StoredRange& b);
StoredRange range_of(const Field& field, const VoxelBox& box);

/// The values in a cube of eight neighbouring voxels.
struct Probe {
  StoredRange range;
  double slope = 0.0;  ///< The steepest change along an edge, per smallest voxel spacing
};

/// Probes spread evenly through the box, without those where nothing changes.
std::vector<Probe> probes_of(const Field& field, const VoxelBox& box, const Geometry& geometry);

struct FieldSurvey {
  Field field;
  StoredRange range;
  std::vector<Probe> probes;
};

}  // namespace volrender
