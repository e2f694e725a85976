#pragma once

#include "renderer/volume/volume.hpp"

namespace volrender {

/// The first channel and frame with `factor` times the voxels along each axis, by trilinear interpolation.
/// It fills the same box.
Volume enlarged(const Volume& volume, int factor);

}  // namespace volrender
