#pragma once

namespace volrender {

/// The most linearly filtered fetches that the card can serve from its cache.
struct TextureLimit {
  double volume_fetches_per_second = 0.0;  ///< From a 3D texture
  double table_fetches_per_second = 0.0;   ///< From a 2D texture
};

/// On the current CUDA device. Only in builds with CUDA.
TextureLimit measure_texture_limit();

}  // namespace volrender
