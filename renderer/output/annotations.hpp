#pragma once

#include <vector>

#include "renderer/output/picture.hpp"
#include "renderer/scene/scene.hpp"

namespace volrender {

/// A small picture to blend over a frame, pixel for pixel.
struct Overlay {
  glm::ivec2 origin{0};  ///< From the frame's top left; the overlay may reach beyond the frame
  Picture picture;
};

/// The scale bar (bottom right), colour bars (right) and orientation marker (bottom left) that the scene
/// asks for, scaled to `scene.size`. The window and exported pictures show the same ones.
std::vector<Overlay> draw_annotations(const Scene& scene, const Volume& volume);

/// Blends overlays into the rows of a frame that start at `first_row`.
void blend_overlays(const std::vector<Overlay>& overlays, Picture& band, int first_row = 0);

}  // namespace volrender
