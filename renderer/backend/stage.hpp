#pragma once

#include "renderer/backend/brick.hpp"
#include "renderer/backend/light/light_passes.hpp"

namespace volrender {

/// One volume on one device, with everything that scenes derive from it.
class Stage {
 public:
  Stage(Device& device, std::shared_ptr<const Volume> volume, const RendererOptions& options);

  const std::shared_ptr<const Volume>& volume() const { return volume_; }

  /// Rebuilds what the scene makes stale.
  void prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region);

  /// Draws what was prepared.
  void draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats);

 private:
  void march(const Target& target, const std::optional<glm::ivec2>& block);
  void describe_look(const Scene& scene, const MarchSpace& space);

  Device& device_;
  std::shared_ptr<const Volume> volume_;
  RendererOptions options_;
  Media media_;
  std::optional<Brick> brick_;
  Memo<std::uint64_t> brick_memo_;
  bool gradients_fit_ = false;
  StarLight star_light_;
  LightPasses light_passes_;
  KernelChoice choice_;
  MarchParams params_{};
};

}  // namespace volrender
