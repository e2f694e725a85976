#pragma once

// How a volume is cut into bricks. Nothing here touches a device.

#include "renderer/backend/march_space.hpp"
#include "renderer/backend/voxel_box.hpp"

namespace volrender {

struct BrickPlace {
  glm::ivec3 index;
  VoxelBox core;    ///< The voxels whose steps it draws
  VoxelBox stored;  ///< With those around them that its samples and gradients reach. All have one size.
};

/// How many voxels a brick stores beyond its core.
int halo_for(const MarchSpace& space);

class BrickLayout {
 public:
  /// Cuts `drawn` into bricks that store at most `most_stored` voxels along each axis.
  BrickLayout(const glm::ivec3& dims, const VoxelBox& drawn, int halo, const glm::ivec3& most_stored);

  /// The same without making the places, of which there can be many.
  static glm::ivec3 stored_size(const glm::ivec3& dims, const VoxelBox& drawn, int halo,
                                const glm::ivec3& most_stored);

  const std::vector<BrickPlace>& places() const { return places_; }

  OwnedBox owned_box(const BrickPlace& place) const;

  /// A ray meets bricks in rising order of this, and no two that are equal in it.
  int distance(const BrickPlace& place, const glm::dvec3& eye_voxel) const;

 private:
  glm::ivec3 dims_;
  VoxelBox drawn_;
  glm::ivec3 core_size_;
  glm::ivec3 counts_;
  std::vector<BrickPlace> places_;
};

}  // namespace volrender
