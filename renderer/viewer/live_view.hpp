#pragma once

#include <array>
#include <deque>

#include "renderer/bench/tuning.hpp"
#include "renderer/viewer/frame.hpp"
#include "renderer/viewer/interop.hpp"
#include "renderer/viewer/timings.hpp"
#include "renderer/viewer/worker.hpp"

namespace volrender::viewer {

/// When frames are drawn: only after a change, all the time, or all the time by each variant in turn.
enum class Pace { on_change, continuous, race };

/// Keeps a texture showing what was last asked for. The renderer runs on a thread of its own; where it is
/// slow, frames are coarse while the request changes and are refined once it rests.
class LiveView {
 public:
  using Task = std::function<void(Renderer&, const Progress&)>;

  LiveView(const RendererOptions& options, std::optional<glm::ivec2> block);

  /// Once for each frame of the window. A quick frame is in the texture when this returns.
  void update(const FrameRequest& request, Pace pace);
  /// After the window has shown the texture. Returns whether that gave new timings.
  bool presented();
  /// How soon `update` has something to start. Unset while there is nothing, or the thread will wake the
  /// window.
  std::optional<double> seconds_to_next() const;

  /// What draws the scene: `auto` follows --tune, and the command line's block comes first.
  DrawOptions tuned(const Scene& scene, const Variant& variant) const;

  /// Lends the renderer to a task, such as an export, in place of the next frames.
  void queue(Task task, Worker::Sequel sequel);
  bool has_tasks() const { return running_task_ || !tasks_.empty(); }
  void cancel_task();
  /// Of the task, or else of the way to the exact picture.
  double fraction_done() const;

  /// Null before a volume's first frame.
  const Texture* texture() const { return texture_; }
  const Frame& frame() const { return frame_; }
  /// Why the request cannot be drawn, if it cannot.
  const std::string& failure() const { return failure_; }
  /// Whether the texture is the request's final picture.
  bool exact() const { return shown_divisor_ == 1 && frame_.stats.exact; }
  /// Whether the texture shows the request at all, and not an earlier one.
  bool current() const { return shown_divisor_ > 0; }
  /// Whether the texture shows the request, but at a lower resolution.
  bool coarse() const { return shown_divisor_ > 1; }
  long frames_drawn() const { return frames_drawn_; }
  const Timings& timings() const { return timings_; }
  const DeviceInfo& device() const { return device_; }
  bool interop() const { return device_.backend == Backend::cuda && why_copied_.empty(); }
  /// Why CUDA's frames go through the host, if they do.
  const std::string& why_copied() const { return why_copied_; }

 private:
  using Clock = std::chrono::steady_clock;

  void start_next();
  void start_frame(int divisor);
  void show(Frame frame);
  std::uint64_t lend_texture(glm::ivec2 size);
  void give_up_interop(std::string reason);
  double estimate_ms(int divisor) const;
  /// Whether bricks are loaded again for each frame, however small. Only while the worker rests.
  bool streams() const { return memory_limited_ && !renderer_.fits_whole(*request_.volume); }

  Renderer renderer_;
  DeviceInfo device_;
  bool memory_limited_;
  Tuning tuning_;
  std::optional<glm::ivec2> block_;
  std::string why_copied_;

  FrameRequest request_;
  Pace pace_ = Pace::on_change;
  long request_number_ = 0;
  Clock::time_point changed_at_;
  int shown_divisor_ = 0;  ///< The request's size over the texture's; 0 while it shows an earlier request
  bool sharp_meanwhile_ = false;  ///< Whether an earlier request's exact picture can stand in for this one's
  bool coarse_helps_ = true;      ///< Not where the time goes into streaming bricks
  double ms_per_pixel_ = 0.0;
  std::size_t racer_ = 0;

  std::array<SharedTexture, 2> shared_;  ///< OpenGL shows one while CUDA writes the other
  std::size_t lent_ = 0;
  Texture copied_;
  const Texture* texture_ = nullptr;
  Frame frame_;
  std::string failure_;
  long frames_drawn_ = 0;
  std::optional<Clock::time_point> unpresented_since_;
  Timings timings_;

  std::deque<std::pair<Task, Worker::Sequel>> tasks_;
  bool running_task_ = false;
  Worker worker_;  ///< Last, so that its job ends before what it uses goes
};

}  // namespace volrender::viewer
