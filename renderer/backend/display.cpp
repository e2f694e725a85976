#include "renderer/backend/display.hpp"

#include <numbers>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "kernels/display.hpp"

namespace volrender {

double exposure_of(const Scene& scene) {
  return scene.exposure *
         (is_traced(scene) && scene.mode != Mode::nebula ? std::numbers::pi * traced_white : 1.0);
}

Target target_of(const Scene& scene) {
  const glm::dvec4& behind = scene.background;
  const bool radiance = scene.mode == Mode::nebula || is_traced(scene);
  // A scan's curve nearly undoes sRGB, so that its colours look as they do under other lighting.
  const float contrast = scene.mode == Mode::nebula ? 1.3f : 2.0f;
  Target target{
      .display = {glm::dvec4(glm::dvec3(behind) * behind.w, behind.w), static_cast<float>(scene.brightness),
                  radiance, contrast},
      .linear_scale = radiance && scene.exposure > 0.0 ? static_cast<float>(1.0 / exposure_of(scene)) : 1.0f};
  target.background_bytes = scalar::to_bytes(scalar::develop(target.display, {scalar::Vec3(0.0f), 0.0f}));
  return target;
}

void develop(const Scene& scene, std::span<glm::vec4> pixels) {
  const Target target = target_of(scene);
  tbb::parallel_for(tbb::blocked_range(pixels.begin(), pixels.end(), 4096), [&](const auto& range) {
    for (glm::vec4& pixel : range) {
      const scalar::Vec4 shown =
          scalar::develop(target.display, {glm::vec3(pixel) / target.linear_scale, pixel.w});
      pixel = {shown.xyz.x, shown.xyz.y, shown.xyz.z, shown.w};
    }
  });
}

}  // namespace volrender
