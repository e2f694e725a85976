#pragma once

#include "renderer/backend/media.hpp"

namespace volrender {

/// What a cell map is built for, beside the media.
struct CellPurpose {
  double shading = 0.0;  ///< The share of a sample's colour that depends on its gradient
  int bound_radius = 0;  ///< For the highest or lowest value along a ray

  bool operator==(const CellPurpose&) const = default;
};

/// The edge of the cells for a volume, in voxels.
int cell_edge_for(const glm::ivec3& dims, const DeviceTraits& traits);

/// Which parts of a box of voxels rays may skip or stride through.
class CellMap {
 public:
  /// `values` has a texture for each of the media.
  CellMap(Device& device, std::span<const Texture> values, int edge);

  static std::size_t bytes_for(const glm::ivec3& voxels, int edge, int channel_count);

  const CellGrid& update(const Media& media, const MarchSpace& space, const CellPurpose& purpose);

  const CellGrid& grid() const { return grid_; }
  const CellRange* ranges(int channel) const { return ranges_[channel].get(); }

 private:
  void mark_cells(const Media& media, const MarchSpace& space, const CellPurpose& purpose);

  Device& device_;
  CellGrid grid_;
  std::vector<Buffer<CellRange>> ranges_;
  Buffer<std::uint16_t> words_, spare_;
  Memo<std::pair<std::uint64_t, CellPurpose>> memo_;
};

}  // namespace volrender
