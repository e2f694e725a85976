#include <algorithm>

#include <fmt/format.h>

#include "renderer/api/state.hpp"
#include "renderer/bench/tuning.hpp"
#include "renderer/output/export.hpp"
#if VOLRENDER_HAS_CUDA
#include "renderer/bench/gpu.hpp"
#endif

namespace volrender::api {
namespace {

RendererOptions options_of(const Device& device) {
  const Backend chosen = device.cuda == true ? Backend::cuda : Backend::cpu;
  return {device.cuda ? chosen : Backend::automatic, device.memory_limit_bytes};
}

void check_count(const volrender::Scene& scene, std::size_t count) {
  const std::size_t needed = std::size_t{4} * scene.size.x * scene.size.y;
  if (count == needed) return;
  throw Error(fmt::format("a picture of {}x{} has {} numbers, but the buffer holds {}", scene.size.x,
                          scene.size.y, needed, count));
}

/// Whether a frame is the finished picture.
bool needs_no_finishing(const volrender::Scene& scene) {
  return scene.supersampling == 1 && scene.annotations == Annotations{};
}

std::span<glm::vec4> as_pixels(std::span<float> rgba) {
  return {reinterpret_cast<glm::vec4*>(rgba.data()), rgba.size() / 4};
}

}  // namespace

struct Renderer::State {
  volrender::Renderer renderer;
  Tuning tuning{renderer.device()};

  explicit State(const RendererOptions& options) : renderer(options) {}

  ExportOptions tuned_for(const volrender::Scene& scene) const {
    const DrawOptions tuned = tuning.apply(scene, {});
    return {.variant = tuned.variant, .block = tuned.block};
  }

  template <class Pixel>
  void draw_into(const OpenedInput& input, PixelFormat format, std::span<Pixel> pixels) {
    renderer.draw(input.volume, input.scene, tuning.apply(input.scene, {.format = format}));
    renderer.read(pixels);
  }

  template <class Pixel>
  void draw_into_device(const OpenedInput& input, PixelFormat format, std::span<Pixel> pixels) {
    if (renderer.device().backend != Backend::cuda)
      throw Error("rendering to device memory needs the CUDA back end");
    if (!needs_no_finishing(input.scene)) {
      throw Error("supersampling and annotations are done on the host; use render(), or switch them off");
    }
    draw_into(input, format, pixels);
#if VOLRENDER_HAS_CUDA
    // A copy within the device does not wait by itself.
    check_cuda(cudaStreamSynchronize(nullptr), "copy the frame");
#endif
  }
};

Renderer::Renderer(const Device& device) : state_(std::make_unique<State>(options_of(device))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

bool Renderer::uses_cuda() const { return state_->renderer.device().backend == Backend::cuda; }
std::string Renderer::device_name() const { return state_->renderer.device().name; }

void Renderer::render(const Scene& scene, std::span<std::uint8_t> rgba) {
  const OpenedInput& input = *scene.state_;
  check_count(input.scene, rgba.size());
  if (needs_no_finishing(input.scene)) return state_->draw_into(input, PixelFormat::display, rgba);
  Picture buffer;
  auto next = rgba.begin();
  draw_display_bands({state_->renderer, input.volume, input.scene, state_->tuned_for(input.scene)}, buffer,
                     [&](const Picture& band) { next = std::ranges::copy(band.rgba, next).out; });
}

void Renderer::render(const Scene& scene, std::span<float> rgba) {
  const OpenedInput& input = *scene.state_;
  check_count(input.scene, rgba.size());
  if (needs_no_finishing(input.scene)) return state_->draw_into(input, PixelFormat::linear, as_pixels(rgba));
  auto next = as_pixels(rgba).begin();
  draw_linear_bands({state_->renderer, input.volume, input.scene, state_->tuned_for(input.scene)},
                    [&](std::span<const glm::vec4> band) { next = std::ranges::copy(band, next).out; });
}

void Renderer::render_to_device(const Scene& scene, std::span<std::uint8_t> rgba) {
  check_count(scene.state_->scene, rgba.size());
  state_->draw_into_device(*scene.state_, PixelFormat::display, rgba);
}

void Renderer::render_to_device(const Scene& scene, std::span<float> rgba) {
  check_count(scene.state_->scene, rgba.size());
  state_->draw_into_device(*scene.state_, PixelFormat::linear, as_pixels(rgba));
}

void Renderer::save(const Scene& scene, const std::filesystem::path& path) {
  const OpenedInput& input = *scene.state_;
  export_picture(state_->renderer, input.volume, input.scene, path, state_->tuned_for(input.scene));
}

}  // namespace volrender::api
