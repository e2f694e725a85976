#pragma once

// What the back end must know of a channel's voxels before it stores them. Values are as stored, not
// rescaled.

#include "renderer/backend/renderer.hpp"
#include "renderer/backend/value_blocks.hpp"

namespace volrender {

/// The values in a cube of eight neighbouring voxels.
struct Probe {
  StoredRange range;
  double slope = 0.0;      ///< The steepest change along an edge, per smallest voxel spacing
  double roughness = 0.0;  ///< 0 where values are smooth, and typically 1 in white noise
};

struct FieldSurvey {
  Field field;
  ValueBlocks blocks;  ///< Of the voxels that this renderer reads
  StoredRange range;   ///< Of the whole field, as are the probes
  /// Spread evenly, without those where nothing changes.
  std::vector<Probe> probes;
  double roughness = 0.0;  ///< The probes' median
};

/// The voxels whose steps a renderer draws: all, or those of its part.
VoxelBox drawn_box(const glm::ivec3& dims, const std::optional<VolumePart>& part);

/// Reads only drawn_box and `halo` voxels around it. The other parts supply the rest.
FieldSurvey survey_field(const Field& field, const Geometry& geometry, const std::optional<VolumePart>& part,
                         int halo);

}  // namespace volrender
