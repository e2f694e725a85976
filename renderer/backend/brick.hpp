#pragma once

#include "renderer/backend/cell_map.hpp"
#include "renderer/backend/pack_store.hpp"

namespace volrender {

/// A box of the media's voxels on a device, with what is derived from them.
class Brick {
 public:
  Brick(Device& device, int cell_edge) : device_(device), cell_edge_(cell_edge) {}

  /// Each box that one brick is given has the same size.
  void load(const Media& media, const VoxelBox& box, Reuse reuse);
  void load(const Media& media, const glm::ivec3& size, PackStore& store,
            std::span<const PackedTexels> packed);

  /// Each channel, or none if the store is full.
  std::vector<PackedTexels> pack(const Media& media, PackStore& store) const;

  void store_gradients(const Media& media, const Geometry& geometry);

  /// What kernels read of channel `i`.
  Channel channel(const Media& media, const MarchSpace& space, int i) const;

  CellMap& cells();

 private:
  struct Gradients {
    OwnedTexture texture;
    Memo<GradientPlan> memo;
  };

  void clear();
  /// Makes the brick's own texture the values of its next channel.
  const Texture& add_owned(const glm::ivec3& size, TexelFormat format);

  Device& device_;
  int cell_edge_;
  std::array<OwnedTexture, most_channels> owned_;
  std::vector<Texture> values_;
  std::vector<Gradients> gradients_;
  std::optional<CellMap> cells_;
};

}  // namespace volrender
