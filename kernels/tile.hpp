#pragma once

// A tile is the rectangle of pixels that one packet of lanes draws.

#include "kernels/display.hpp"

namespace volrender::VOLRENDER_LANES {

struct Tile {
  int x = 0;  ///< Of its top left pixel
  int y = 0;

  VOLRENDER_INLINE Int column() const { return x + (lane_index() & (tile_width - 1)); }
  VOLRENDER_INLINE Int row() const { return y + (lane_index() >> trailing_zeros(tile_width)); }

  VOLRENDER_INLINE Tile again() const { return {afresh(x), afresh(y)}; }

  /// Lanes beyond the picture get the nearest pixel in it.
  VOLRENDER_INLINE Int index_in(const glm::ivec2& size) const {
    return min(row(), Int(size.y - 1)) * size.x + min(column(), Int(size.x - 1));
  }
};

/// Calls `visit(lane, x, y)` for each of this thread's lanes whose pixel is in the picture.
template <class Visit>
VOLRENDER_INLINE void each_pixel(const Tile& tile, const glm::ivec2& size, const Visit& visit) {
  int columns[own_lanes], rows[own_lanes];
  unpack(tile.column(), columns);
  unpack(tile.row(), rows);
  for (int lane = 0; lane < own_lanes; ++lane) {
    if (columns[lane] < size.x && rows[lane] < size.y) visit(lane, columns[lane], rows[lane]);
  }
}

/// Into an array of vectors that are `stride` vectors apart.
VOLRENDER_INLINE void store_floats(void* pixels, int stride, const glm::ivec2& size, const Tile& tile,
                                   Mask wanted, const Vec4& value) {
  struct alignas(16) Floats {
    float x, y, z, w;
  };
  float parts[4][own_lanes];
  int stores[own_lanes];
  unpack(select(wanted, Int(1), Int(0)), stores);
  unpack(value.xyz.x, parts[0]);
  unpack(value.xyz.y, parts[1]);
  unpack(value.xyz.z, parts[2]);
  unpack(value.w, parts[3]);
  each_pixel(tile, size, [&](int lane, int x, int y) {
    if (stores[lane] == 0) return;
    static_cast<Floats*>(pixels)[std::ptrdiff_t{y * size.x + x} * stride] = {parts[0][lane], parts[1][lane],
                                                                             parts[2][lane], parts[3][lane]};
  });
}

VOLRENDER_INLINE void store_bytes(const Target& target, const Tile& tile, Int rgba) {
  int bytes[own_lanes];
  unpack(rgba, bytes);
  each_pixel(tile, target.size, [&](int lane, int x, int y) {
#ifdef __CUDACC__
    if (target.surface != 0) {
      surf2Dwrite(bytes[lane], target.surface, x * 4, y);
      return;
    }
#endif
    static_cast<int*>(target.pixels)[y * target.size.x + x] = bytes[lane];
  });
}

VOLRENDER_SHARED void store_background(const Target& target, const Tile& tile) {
  if (target.format == PixelFormat::display) return store_bytes(target, tile, target.background_bytes);
  store_floats(target.pixels, 1, target.size, tile, everywhere(true), {Vec3(0.0f), 0.0f});
}

/// Writes a premultiplied, exposed pixel in the target's format.
VOLRENDER_SHARED void store_pixel(const Target& target, const Tile& tile, const Vec4& pixel) {
  if (target.format != PixelFormat::display) {
    const float scale = target.format == PixelFormat::linear ? target.linear_scale : 1.0f;
    store_floats(target.pixels, 1, target.size, tile, everywhere(true), {pixel.xyz * scale, pixel.w});
    return;
  }
  store_bytes(target, tile, to_bytes(develop(target.display, pixel)));
}

}  // namespace volrender::VOLRENDER_LANES
