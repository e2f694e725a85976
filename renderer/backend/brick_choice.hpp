#pragma once

// Which bricks a scene and a frame need.

#include "renderer/backend/brick_layout.hpp"
#include "renderer/backend/media.hpp"
#include "renderer/backend/projector.hpp"

namespace volrender {

/// What the crop box leaves of some voxels, and of the half step that samples reach beyond them.
TextureBox cropped(const VoxelBox& box, const Scene& scene, const MarchSpace& space);

/// The whole volume without the layers at its faces in which nothing shows.
VoxelBox occupied_box(const Media& media, const glm::ivec3& dims);

/// For each brick, whether its values and the clipping leave anything of it.
std::vector<bool> visible_bricks(const BrickLayout& layout, const Media& media, const Scene& scene,
                                 const MarchSpace& space);

struct BrickInView {
  int place = 0;
  int distance = 0;  ///< BrickLayout::distance
  PixelRegion footprint;
};

/// Those of the visible bricks that the region's rays can meet, nearest first.
std::vector<BrickInView> bricks_in_view(const BrickLayout& layout, const std::vector<bool>& visible,
                                        const Scene& scene, const MarchSpace& space,
                                        const PixelRegion& region);

}  // namespace volrender
