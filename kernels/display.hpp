#pragma once

#include "kernels/lanes.hpp"
#include "kernels/march_params.hpp"

namespace volrender::VOLRENDER_LANES {

/// From exposed radiance to sRGB. It nears white without reaching a hard edge.
VOLRENDER_INLINE Real tone_map(Real radiance, float contrast) {
  const Real light = power(clamp(radiance, 0.0f, 1e9f), contrast);
  const Real linear = light / (1.0f + light);
  return select(linear < 0.0031308f, 12.92f * linear, 1.055f * power(linear, 1.0f / 2.4f) - 0.055f);
}

/// Brightness, tone mapping and background. Both pixels are premultiplied.
VOLRENDER_INLINE Vec4 develop(const Display& display, const Vec4& pixel) {
  Vec3 color = pixel.xyz * display.brightness;
  Real alpha = pixel.w;
  if (display.radiance) {
    color = {tone_map(color.x, display.contrast), tone_map(color.y, display.contrast),
             tone_map(color.z, display.contrast)};
    alpha = max(alpha, largest(color));  // Thin, bright dust must survive division by alpha
  }
  const Real clear = 1.0f - alpha;
  const glm::vec4& behind = display.background;
  return {color + Vec3(behind.x, behind.y, behind.z) * clear, alpha + behind.w * clear};
}

/// Four bytes of RGBA with straight alpha.
VOLRENDER_INLINE Int to_bytes(const Vec4& premultiplied) {
  const auto byte = [](Real x) { return to_int(saturate(x) * 255.0f + 0.5f); };
  const Vec3 color = premultiplied.xyz * (1.0f / max(premultiplied.w, 1e-20f));
  return byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16 | byte(premultiplied.w) << 24;
}

}  // namespace volrender::VOLRENDER_LANES
