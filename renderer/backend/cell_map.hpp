#pragma once

#include "renderer/backend/media.hpp"

namespace volrender {

/// What a cell map is built for, beside the media.
struct CellPurpose {
  double shading = 0.0;  ///< The share of a sample's colour that depends on its gradient
  int bound_width = 0;   ///< For the highest or lowest value along a ray

  bool operator==(const CellPurpose&) const = default;
};

/// The edge of the cells for a volume, in voxels.
int cell_edge_for(const glm::ivec3& dims, const DeviceTraits& traits, Mode mode);

/// MarchParams::least_gain, for a maximum projection by `curve` whose colours are multiplied by `brightness`.
int invisible_gain(const MediumCurve& curve, double brightness);

/// Which parts of a box of voxels rays may skip or stride through.
class CellMap {
 public:
  /// `values` has a texture for each of the media.
  CellMap(Device& device, std::span<const Texture> values, int edge);

  static std::size_t bytes_for(const glm::ivec3& voxels, int edge, int channel_count);

  /// Sets the grids of `params`, whose view must be set.
  void update(const Media& media, const MarchSpace& space, const CellPurpose& purpose, MarchParams& params);

  const CellGrid& grid() const { return grid_; }
  const CellRange* ranges(int channel) const { return ranges_[channel].get(); }

 private:
  void mark_cells(const Media& media, const MarchSpace& space, const CellPurpose& purpose);
  /// Spreads what `mark_cells` made into `words`, and uses it up.
  CellGrid spread(int bound_width, std::uint16_t* words);

  Device& device_;
  CellGrid grid_, ray_grid_;
  std::vector<Buffer<CellRange>> ranges_;
  Buffer<std::uint16_t> words_, ray_words_, spare_;
  Memo<std::pair<std::uint64_t, CellPurpose>> memo_;
};

}  // namespace volrender
