#pragma once

#include "kernels/march_params.hpp"

namespace volrender {

/// The extinction on the shadow grid, whose outermost nodes lie on the faces of the cropped volume.
struct ExtinctionGrid {
  Texture texture;    ///< In halvings per step
  Affine from_march;  ///< To its texture coordinates
};

}  // namespace volrender
