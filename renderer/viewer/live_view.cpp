#include "renderer/viewer/live_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/core.h>

#include "renderer/backend/variants.hpp"
#include "renderer/viewer/window.hpp"
#include "renderer/volume/error.hpp"

namespace volrender::viewer {
namespace {

using std::chrono::milliseconds;

constexpr double moving_frame_ms = 40.0;
constexpr double strip_ms = 100.0;
constexpr int most_streamed_strips = 6;
constexpr int coarsest_divisor = 12;
constexpr milliseconds rest{150};
constexpr milliseconds quick_frame{12};
constexpr double first_cpu_ms_per_pixel = 1e-3;

}  // namespace

LiveView::LiveView(const RendererOptions& options, std::optional<glm::ivec2> block)
    : renderer_(options),
      device_(renderer_.device()),
      memory_limited_(options.memory_limit_bytes.has_value()),
      tuning_(device_),
      block_(block),
      worker_(Window::wake) {
  if (device_.backend == Backend::cpu) {
    ms_per_pixel_ = first_cpu_ms_per_pixel;
    if (!device_.why_not_cuda.empty())
      fmt::print(stderr, "volrender: rendering on the CPU: {}\n", device_.why_not_cuda);
  } else if (std::getenv("VOLRENDER_HOST_COPY") != nullptr) {
    give_up_interop("VOLRENDER_HOST_COPY is set");
  } else if (std::string obstacle = interop_obstacle(); !obstacle.empty()) {
    give_up_interop(std::move(obstacle));
  }
}

void LiveView::give_up_interop(std::string reason) {
  why_copied_ = std::move(reason);
  fmt::print(stderr, "volrender: frames reach the window through a host copy: {}\n", why_copied_);
}

void LiveView::update(const FrameRequest& request, Pace pace) {
  worker_.collect();
  const bool race_ended = pace_ == Pace::race && pace != Pace::race;
  pace_ = pace;
  if (request != request_ || race_ended) {
    if (request.volume != request_.volume) {
      texture_ = nullptr;
      timings_ = {};
    }
    if (request.scene != request_.scene || request.level != request_.level) timings_.scene_changed();
    // Another variant draws the same picture, so a coarse frame would only blur it.
    const bool same_picture = request.volume == request_.volume && request.scene == request_.scene &&
                              request.inspection == request_.inspection && request.level == request_.level;
    sharp_meanwhile_ = same_picture && (exact() || sharp_meanwhile_);
    Scene moved = request_.scene;
    moved.camera = request.scene.camera;
    if (request.volume != request_.volume || request.scene != moved) coarse_helps_ = true;
    request_ = request;
    ++request_number_;
    changed_at_ = Clock::now();
    shown_divisor_ = 0;
    failure_.clear();
    if (!running_task_) worker_.cancel();
  }
  if (seconds_to_next() == 0.0) {
    start_next();
    worker_.collect(quick_frame);
  }
}

std::optional<double> LiveView::seconds_to_next() const {
  if (worker_.busy()) return std::nullopt;
  if (!tasks_.empty()) return 0.0;
  if (!request_.volume || !failure_.empty() || (exact() && pace_ == Pace::on_change)) return std::nullopt;
  // On the CPU, improving a frame can take long, and would hold up the next edit's.
  const bool refining = device_.backend == Backend::cpu ? current() && !exact() : coarse();
  if (!refining) return 0.0;
  return std::max(0.0, std::chrono::duration<double>(changed_at_ + rest - Clock::now()).count());
}

double LiveView::estimate_ms(int divisor) const {
  return ms_per_pixel_ * request_.scene.size.x * request_.scene.size.y / (divisor * divisor);
}

void LiveView::start_next() {
  if (!tasks_.empty()) {
    auto next = std::move(tasks_.front());
    tasks_.pop_front();
    running_task_ = true;
    worker_.start(
        [this, task = std::move(next.first)](const Progress& progress) { task(renderer_, progress); },
        [this, sequel = std::move(next.second)](const std::exception_ptr& failure) {
          running_task_ = false;
          sequel(failure);
        });
  } else if (!current() && !sharp_meanwhile_ && coarse_helps_) {
    const double divisor = std::ceil(std::sqrt(estimate_ms(1) / moving_frame_ms));
    start_frame(static_cast<int>(std::clamp<double>(divisor, 1, coarsest_divisor)));
  } else {
    start_frame(shown_divisor_ > 4 && device_.backend == Backend::cpu && !streams() ? 2 : 1);
  }
}

std::uint64_t LiveView::lend_texture(glm::ivec2 size) {
  lent_ = texture_ == &shared_[0].texture() ? 1 : 0;
  try {
    return shared_[lent_].lend(size);
  } catch (const Error& error) {
    give_up_interop(error.what());
    return 0;
  }
}

void LiveView::start_frame(int divisor) {
  const Clock::time_point started = Clock::now();
  FrameRequest request = request_;
  request.scene.size = (request.scene.size + divisor - 1) / divisor;
  if (pace_ == Pace::race && exact()) {
    const std::vector<Variant> racers = variants_for(request.scene);
    request.variant = racers[racer_++ % racers.size()];
  }

  // A progressive frame builds on the one before, and so must be drawn whole. A GPU's frame is slow when
  // bricks stream, which they would do again for each strip.
  const bool plain = request.inspection == Inspection::picture;
  const bool divisible =
      device_.backend == Backend::cpu && (current() || sharp_meanwhile_) && !is_traced(request.scene);
  int strips = divisible ? 1 + static_cast<int>(estimate_ms(divisor) / strip_ms) : 1;
  if (strips > most_streamed_strips && streams()) strips = most_streamed_strips;
  DrawOptions options = tuned(request.scene, request.variant);
  options.level = request.level;
  options.progressive = plain && strips == 1;
  if (interop() && options.progressive) options.cuda_surface = lend_texture(request.scene.size);

  const auto frame = std::make_shared<Frame>();
  worker_.start(
      [=, this](const Progress& progress) {
        *frame = draw_frame(renderer_, request, options, strips, progress);
      },
      [=, this, number = request_number_](const std::exception_ptr& failure) {
        shared_[lent_].take_back();
        const bool latest = number == request_number_;
        if (failure) {
          if (latest) failure_ = message_of(failure).value_or("");
          return;
        }
        if (request.volume != request_.volume) return;
        if (latest && coarse() && device_.backend == Backend::cuda && !is_traced(request.scene)) {
          coarse_helps_ = frame_.stats.kernel_ms < 0.7 * frame->stats.kernel_ms;
        }
        if (latest) shown_divisor_ = divisor;
        if (divisor == 1 && request.inspection != Inspection::samples && request.scene == request_.scene) {
          timings_.add_variant(request.variant, frame->stats.kernel_ms);
        }
        unpresented_since_ = started;
        show(std::move(*frame));
      });
}

void LiveView::show(Frame frame) {
  frame_ = std::move(frame);
  const Picture& picture = frame_.picture;
  if (!picture.rgba.empty()) copied_.assign(picture.size, picture.rgba.data());
  texture_ = picture.rgba.empty() ? &shared_[lent_].texture() : &copied_;
  ms_per_pixel_ = frame_.stats.kernel_ms / picture.size.x / picture.size.y;
  ++frames_drawn_;
}

bool LiveView::presented() {
  if (!unpresented_since_) return false;
  const std::chrono::duration<double, std::milli> whole = Clock::now() - *unpresented_since_;
  timings_.add_frame({frame_.stats.kernel_ms, whole.count()});
  unpresented_since_.reset();
  return true;
}

double LiveView::fraction_done() const {
  if (!running_task_ && shown_divisor_ == 1 && !frame_.stats.exact) return frame_.stats.done;
  return worker_.busy() ? worker_.fraction_done() : 0.0;
}

DrawOptions LiveView::tuned(const Scene& scene, const Variant& variant) const {
  return tuning_.apply(scene, {.variant = variant, .block = block_});
}

void LiveView::queue(Task task, Worker::Sequel sequel) {
  tasks_.emplace_back(std::move(task), std::move(sequel));
  if (!running_task_) worker_.cancel();
}

void LiveView::cancel_task() {
  tasks_.clear();
  worker_.cancel();
}

}  // namespace volrender::viewer
