#pragma once

#include "renderer/backend/cell_map.hpp"

namespace volrender {

/// A box of the media's voxels on a device, with what is derived from them.
class Brick {
 public:
  Brick(Device& device, const Media& media, const VoxelBox& box, int cell_edge);

  /// Of the voxels and cells of such a box.
  static std::size_t bytes_for(const DeviceTraits& traits, const Media& media, const VoxelBox& box,
                               int cell_edge);
  static std::size_t gradient_bytes_for(const Media& media, const VoxelBox& box);

  void store_gradients(const Media& media, const Geometry& geometry);

  /// What kernels read of channel `i`.
  Channel channel(const Media& media, const MarchSpace& space, int i) const;

  CellMap& cells();

 private:
  struct Gradients {
    OwnedTexture texture;
    Memo<GradientPlan> memo;
  };

  Device& device_;
  int cell_edge_;
  std::vector<OwnedTexture> owned_;
  std::vector<Texture> values_;
  std::vector<Gradients> gradients_;
  std::optional<CellMap> cells_;
};

}  // namespace volrender
