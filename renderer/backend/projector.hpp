#pragma once

#include <array>

#include "renderer/backend/march_space.hpp"
#include "renderer/scene/camera.hpp"

namespace volrender {

/// In the whole volume's texture coordinates.
struct TextureBox {
  glm::dvec3 low, high;

  std::array<glm::dvec3, 8> corners() const;
};

/// Finds the pixels of a region whose rays can meet a box.
class Projector {
 public:
  Projector(const Scene& scene, const MarchSpace& space, const PixelRegion& region);

  /// Within the region and counted from its corner. It starts on a multiple of 8 pixels, so at a tile's
  /// corner.
  PixelRegion footprint(const TextureBox& box) const;

 private:
  bool perspective_;
  glm::dmat3 to_camera_;  ///< From voxels to pixels at a depth of 1, and depth
  glm::dvec3 eye_voxel_;
  glm::dvec2 middle_;
  glm::dvec2 size_;
};

}  // namespace volrender
