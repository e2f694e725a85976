#pragma once

#include <deque>

#include "renderer/backend/stage.hpp"

namespace volrender {

/// The one stage that draws a scene or, for a projection of several channels, one for each. Their pictures
/// are joined as lights on a screen are, so that their order does not matter and colour never exceeds alpha.
class Stages {
 public:
  Stages(Device& device, std::shared_ptr<const Volume> volume, RendererOptions options);

  const std::shared_ptr<const Volume>& volume() const { return volume_; }

  /// These two are as Stage's.
  void prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region, bool progressive);
  void draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats);

 private:
  void set_count(std::size_t count);

  Device& device_;
  std::shared_ptr<const Volume> volume_;
  RendererOptions options_;
  std::deque<Stage> stages_;
  Buffer<glm::vec4> pixels_;  ///< Two pictures: what is joined so far, and the next channel's
  std::size_t pixel_capacity_ = 0;
};

}  // namespace volrender
