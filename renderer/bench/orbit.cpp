#include "renderer/bench/orbit.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/common.hpp>
#if VOLRENDER_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

#include "renderer/backend/variants.hpp"
#include "renderer/scene/camera.hpp"

namespace volrender {
namespace {

constexpr double gpu_warm_up_seconds = 0.1;  // For its clocks to rise
constexpr int wanted_rounds = 4;

#if VOLRENDER_HAS_CUDA
struct ProfilerRange {
  explicit ProfilerRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
  ~ProfilerRange() { nvtxRangePop(); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};
#endif

std::size_t pixel_count(const Scene& scene) { return std::size_t{1} * scene.size.x * scene.size.y; }

}  // namespace

glm::ivec2 scaled(const glm::ivec2& size, double scale) {
  return glm::max(glm::ivec2(glm::round(glm::dvec2(size) * scale)), 1);
}

FrameStats Orbit::draw(const DrawOptions& options, int view) const {
  Scene turned = scene;
  turned.camera = orbit(scene.camera, 360.0 * view / views);
#if VOLRENDER_HAS_CUDA
  const ProfilerRange range(fmt::format("{} view {}", label_of(options.variant), view + 1));
#endif
  return renderer.draw(volume, turned, options);
}

std::vector<Timing> Orbit::race(std::span<const DrawOptions> entrants, double seconds,
                                bool stop_when_steady) const {
  std::vector<Contender> contenders;
  for (const DrawOptions& options : entrants) {
    draw(options);
    contenders.emplace_back([this, &options] {
      // Otherwise the first view would find the GPU's cache full of another entrant's textures.
      if (on_gpu()) draw(options, views - 1);
      std::vector<double> times_ms(views);
      for (int view = 0; view < views; ++view) times_ms[view] = draw(options, view).kernel_ms;
      return times_ms;
    });
  }
  return measure(contenders, {seconds, on_gpu() ? gpu_warm_up_seconds : 0.0, stop_when_steady});
}

glm::ivec2 Orbit::affordable_size(std::span<const DrawOptions> entrants, double seconds) const {
  const double allowed_ms = 1000.0 * seconds / (wanted_rounds * views);
  constexpr double least_side = 32.0;
  // Small pictures cost more for each pixel, so the size is approached from below.
  Orbit probe = *this;
  double scale = std::min(1.0, least_side / std::max(scene.size.x, scene.size.y));
  while (scale < 1.0) {
    probe.scene.size = scaled(scene.size, scale);
    double spent_ms = 0.0;
    for (const DrawOptions& options : entrants) spent_ms += probe.draw(options).kernel_ms;
    const double growth = std::sqrt(allowed_ms / spent_ms);
    if (growth < 1.15) return probe.scene.size;
    scale *= std::min(growth, 2.0);
  }
  return scene.size;
}

Work Orbit::count_work(DrawOptions options) const {
  options.format = PixelFormat::work;
  std::vector<glm::vec4> pixels(pixel_count(scene));
  glm::dvec4 sum{0.0};
  for (int view = 0; view < views; ++view) {
    draw(options, view);
    renderer.read(pixels);
    for (const glm::vec4& pixel : pixels) sum += pixel;
  }
  sum /= views;
  return {sum.x, sum.y, sum.z};
}

std::vector<std::uint8_t> Orbit::last_picture() const {
  std::vector<std::uint8_t> rgba(4 * pixel_count(scene));
  renderer.read(rgba);
  return rgba;
}

}  // namespace volrender
