#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "renderer/backend/renderer.hpp"
#include "renderer/bench/timing.hpp"

namespace volrender {

/// Means over the views, for a frame.
struct Work {
  double samples = 0.0;
  double fetches = 0.0;
  double table_fetches = 0.0;  ///< Those of `fetches` that are not from a 3D texture
};

/// A scene seen from `views` places, in equal steps about its camera's `up`.
struct Orbit {
  Renderer& renderer;
  std::shared_ptr<const Volume> volume;
  Scene scene;
  int views = 8;

  bool on_gpu() const { return renderer.device().backend == Backend::cuda; }
  std::string backend_name() const { return on_gpu() ? "cuda" : "cpu"; }

  /// Profilers see the frame as a range with the variant's name.
  FrameStats draw(const DrawOptions& options, int view = 0) const;

  /// Times the entrants against each other, after a warm-up.
  std::vector<Timing> race(std::span<const DrawOptions> entrants, double seconds,
                           bool stop_when_steady = true) const;

  /// The scene's size, or a smaller one of its shape at which a race of `seconds` has enough rounds.
  glm::ivec2 affordable_size(std::span<const DrawOptions> entrants, double seconds) const;

  Work count_work(DrawOptions options) const;

  /// The display pixels that draw() has just made.
  std::vector<std::uint8_t> last_picture() const;
};

/// `size` times `scale`, and at least one pixel.
glm::ivec2 scaled(const glm::ivec2& size, double scale);

}  // namespace volrender
