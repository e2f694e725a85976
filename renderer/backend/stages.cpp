#include "renderer/backend/stages.hpp"

#include <algorithm>

#include "kernels/passes/pass.hpp"
#include "renderer/scene/channels.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

Scene with_one_channel(Scene scene, std::size_t index) {
  scene.transfers = {scene.transfers[index]};
  scene.show_stars = scene.show_stars && index == 0;
  return scene;
}

}  // namespace

Stages::Stages(Device& device, std::shared_ptr<const Volume> volume, RendererOptions options)
    : device_(device), volume_(std::move(volume)), options_(std::move(options)) {}

void Stages::set_count(std::size_t count) {
  if (count == stages_.size()) return;
  if (count > 1 && options_.part) throw Error("A projection of several channels cannot be drawn in parts.");
  stages_.clear();
  RendererOptions share = options_;
  // Without a limit, a CPU uses the voxels where they lie.
  if (count > 1 && (share.memory_limit_bytes || device_.traits().has_texture_units)) {
    share.memory_limit_bytes =
        std::min(share.memory_limit_bytes.value_or(SIZE_MAX), device_.free_bytes() / 8 * 7) / count;
  }
  while (stages_.size() < count) stages_.emplace_back(device_, volume_, share);
}

void Stages::prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region,
                     bool progressive) {
  set_count(projects_several_channels(scene) ? scene.transfers.size() : 1);
  if (stages_.size() == 1) return stages_.front().prepare(scene, choice, region, progressive);
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    stages_[i].prepare(with_one_channel(scene, i), choice, region, progressive);
  }
  const std::size_t count = count_of({region.size, 1});
  if (count <= pixel_capacity_) return;
  pixels_ = device_.allocate<glm::vec4>(2 * count);
  pixel_capacity_ = count;
}

void Stages::draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats) {
  if (stages_.size() == 1) return stages_.front().draw(scene, target, options, stats);
  const bool counting = target.format == PixelFormat::work;
  glm::vec4* const joined = pixels_.get();
  glm::vec4* const next = joined + pixel_capacity_;
  for (std::size_t i = 0; i < stages_.size(); ++i) {
    const Target own{.size = target.size,
                     .format = counting ? PixelFormat::work : PixelFormat::linear,
                     .pixels = i == 0 ? joined : next};
    stages_[i].draw(with_one_channel(scene, i), own, options, stats);
    if (i > 0)
      device_.run(Pass{ScreenJob{joined, next, target.size.x, counting ? 0.0f : 1.0f}}, {target.size, 1});
  }
  device_.run(Pass{FinishJob{.pixels = joined, .target = target}}, {target.size, 1});
}

}  // namespace volrender
