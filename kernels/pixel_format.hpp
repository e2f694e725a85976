#pragma once

namespace volrender {

/// What a frame's pixels hold. Rows run from the top.
enum class PixelFormat {
  display,  ///< 4 bytes, RGBA: tone mapped, over the background, with straight alpha
  linear,   ///< 4 floats: premultiplied RGBA, with no background, brightness or tone mapping
  work,     ///< 4 floats: the ray's samples, its texture fetches, those of them from 2D tables, and 0
  partial,  ///< A RayState, to be joined with those of the volume's other parts
};

}  // namespace volrender
