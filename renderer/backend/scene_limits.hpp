#pragma once

#include "renderer/backend/renderer.hpp"

namespace volrender {

/// Throws an Error unless kernels can draw the region of the scene without reading or writing out of bounds.
void check_drawable(const Volume& volume, const Scene& scene, const PixelRegion& region);

}  // namespace volrender
