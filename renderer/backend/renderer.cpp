#include "renderer/backend/renderer.hpp"

#include <algorithm>

#include "renderer/backend/display.hpp"
#include "renderer/backend/kernel_choice.hpp"
#include "renderer/backend/scene_limits.hpp"
#include "renderer/backend/stages.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

std::size_t pixel_bytes(PixelFormat format) {
  if (format == PixelFormat::display) return 4;
  return format == PixelFormat::partial ? sizeof(RayState) : sizeof(glm::vec4);
}

struct Renderer::State {
  RendererOptions options;
  std::unique_ptr<Device> device;
  std::optional<Stages> stage;
  Buffer<std::byte> pixels;
  std::size_t capacity_bytes = 0;
  std::size_t frame_bytes = 0;  ///< 0 if the last frame is not in `pixels`
  PixelFormat format = PixelFormat::display;

  Target target_for(const Scene& scene, const DrawOptions& draw, const glm::ivec2& size) {
    Target target = target_of(scene);
    target.size = size;
    target.format = format = draw.format;
    if (draw.cuda_surface != 0) {
      if (device->info().backend != Backend::cuda || draw.format != PixelFormat::display) {
        throw Error("Only the CUDA back end can draw to a CUDA surface, and only display pixels.");
      }
      target.surface = draw.cuda_surface;
      return target;
    }
    const std::size_t bytes = std::size_t{1} * size.x * size.y * pixel_bytes(format);
    if (bytes > capacity_bytes) {
      capacity_bytes = 0;
      pixels.reset();
      pixels = device->allocate<std::byte>(bytes);
      capacity_bytes = bytes;
    }
    target.pixels = pixels.get();
    frame_bytes = bytes;
    return target;
  }

  void read(std::span<std::byte> to, std::size_t bytes_each) const {
    if (frame_bytes == 0 || to.size() != frame_bytes || bytes_each != pixel_bytes(format)) {
      throw Error("The pixels asked for do not have the size and format of the last frame.");
    }
    device->download(to, pixels.get());
  }
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
  state_->device = make_device(options.backend, options.gpu);
}

Renderer::~Renderer() = default;

const DeviceInfo& Renderer::device() const { return state_->device->info(); }

bool Renderer::fits_whole(const Volume& volume) const {
  const std::size_t voxel_bytes = std::min<std::size_t>(size_of(volume.type), sizeof(float));
  const std::size_t bytes = volume.field().count() * std::min(volume.channels, most_transfers) * voxel_bytes;
  return bytes + bytes / 8 <= room_for_volume(*state_->device, state_->options);  // With its cells
}

FrameStats Renderer::draw(const std::shared_ptr<const Volume>& volume, const Scene& scene,
                          const DrawOptions& options) {
  const PixelRegion region = options.region.value_or(PixelRegion{.size = scene.size});
  check_drawable(*volume, scene, region);
  if (!options.joined.empty() && options.joined.size() != count_of({region.size, 1})) {
    throw Error("The joined pixels do not have the size of the frame.");
  }
  const KernelChoice choice = choose_kernel(scene, options.variant);
  Device& device = *state_->device;
  std::optional<Stages>& stage = state_->stage;
  state_->frame_bytes = 0;
  if (!stage || stage->volume() != volume) stage.emplace(device, volume, state_->options);

  FrameStats stats{.variant = choice.variant};
  const Target target = state_->target_for(scene, options, region.size);
  stats.prepare_ms = device.timed([&] { stage->prepare(scene, choice, region, options.progressive); });
  stats.kernel_ms = device.timed([&] { stage->draw(scene, target, options, stats); });
  return stats;
}

void Renderer::read(std::span<std::uint8_t> rgba) { state_->read(std::as_writable_bytes(rgba), 4); }
void Renderer::read(std::span<glm::vec4> pixels) {
  state_->read(std::as_writable_bytes(pixels), sizeof(glm::vec4));
}
void Renderer::read(std::span<RayState> states) {
  state_->read(std::as_writable_bytes(states), sizeof(RayState));
}

std::optional<KernelInfo> Renderer::last_kernel() const { return state_->device->last_kernel(); }

}  // namespace volrender
