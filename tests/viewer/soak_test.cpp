#include <malloc.h>
#include <unistd.h>

#include <fstream>

#include <fmt/core.h>
#include <glad/gl.h>
#include <glm/common.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/output/input.hpp"
#include "renderer/viewer/live_view.hpp"
#include "renderer/viewer/window.hpp"
#include "tests/viewer/random_edits.hpp"
#include "tests/viewer/window_fixture.hpp"

#if VOLRENDER_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace volrender::test {
namespace {

using viewer::FrameRequest;
using viewer::LiveView;

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::optional(std::stoi(text)) : std::nullopt;
}

/// Sets DISPLAY for this process, for as long as it lives.
class ScopedDisplay {
 public:
  explicit ScopedDisplay(const std::string& name) {
    if (const char* before = std::getenv("DISPLAY")) before_ = before;
    setenv("DISPLAY", name.c_str(), 1);
    setenv("XDG_SESSION_TYPE", "x11", 1);
  }
  ~ScopedDisplay() { before_ ? setenv("DISPLAY", before_->c_str(), 1) : unsetenv("DISPLAY"); }

 private:
  std::optional<std::string> before_;
};

/// In MiB: the heap in use, the resident set, and what is taken of the GPU.
glm::dvec3 memory_used([[maybe_unused]] const LiveView& view) {
  malloc_trim(0);
  const struct mallinfo2 heap = mallinfo2();
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  std::size_t free = 0;
  std::size_t total = 0;
#if VOLRENDER_HAS_CUDA
  if (view.device().backend == Backend::cuda) cudaMemGetInfo(&free, &total);
#endif
  return glm::dvec3(heap.uordblks + heap.hblkhd, pages * getpagesize(), total - free) / 1048576.0;
}

/// Does what the window's loop does, until the picture is final.
void settle(LiveView& view, const FrameRequest& request) {
  while (true) {
    view.update(request, viewer::Pace::on_change);
    view.presented();
    if (view.exact() || !view.failure().empty()) return;
    viewer::Window::wait(view.seconds_to_next());
  }
}

Picture shown_by(const LiveView& view) {
  Picture picture;
  picture.resize(view.texture()->size());
  glBindTexture(GL_TEXTURE_2D, view.texture()->name());
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture.rgba.data());
  return picture;
}

Picture drawn_afresh(const RendererOptions& options, const LiveView& view, const FrameRequest& request) {
  Renderer renderer(options);
  return draw_frame(renderer, request, view.tuned(request.scene, request.variant), 1, {}).picture;
}

/// VOLRENDER_SOAK_EDITS makes it long, and VOLRENDER_SOAK_SEED different.
void soak(const VirtualDisplay& display, const RendererOptions& options) {
  const std::optional<int> long_form = number_in("VOLRENDER_SOAK_EDITS");
  const int edits = long_form.value_or(240);
  const int seed = number_in("VOLRENDER_SOAK_SEED").value_or(1);
  const bool interop = VirtualDisplay::borrows();
  const ScopedDisplay shown_on(display.name());
  const viewer::Window window({640, 420});
  LiveView view(options, std::nullopt);

  // Memory is read after each round, with the same request on show.
  constexpr int rounds = 8;
  FrameRequest yardstick;
  const int volume_scale = options.memory_limit_bytes ? 2 : 1;  // Or two bricks would exceed the whole
  RandomEdits(0, volume_scale).reload(yardstick);
  std::vector<glm::dvec3> memory;
  RandomEdits user(seed, volume_scale);
  int compared = 0;
  for (int round = 0; round < rounds; ++round) {
    FrameRequest request = yardstick;
    std::string unchecked;
    for (int i = 0; i < edits / rounds; ++i) {
      unchecked += user.edit(request) + ", ";
      // Some edits are overtaken by the next while their frame is being drawn.
      view.update(request, viewer::Pace::on_change);
      if (user.pick(4) == 0) continue;
      settle(view, request);
      const auto context = [&] {
        return fmt::format("seed {}, round {}, after {}with {}:\n{}", seed, round, unchecked,
                           label_of(request.variant), anonymous_scene_json(request.scene, ""));
      };
      if (options.memory_limit_bytes && !view.failure().empty()) {
        ASSERT_THROW(drawn_afresh(options, view, request), Error) << view.failure() << context();
        continue;
      }
      ASSERT_EQ(view.failure(), "") << context();
      if (user.pick(2) == 0) continue;
      ASSERT_LE(largest_difference(shown_by(view), drawn_afresh(options, view, request)), 1) << context();
      unchecked.clear();
      ++compared;
    }
    settle(view, yardstick);
    const glm::dvec3 used = memory.emplace_back(memory_used(view));
    if (!long_form) continue;
    fmt::print(stderr, "{} edits, {} pictures compared; MiB of heap {:.1f}, resident {:.1f}, GPU {:.1f}\n",
               edits / rounds * (round + 1), compared, used.x, used.y, used.z);
  }
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  EXPECT_EQ(view.interop(), interop) << view.why_copied();
  EXPECT_GT(compared, edits / 8);

  // Kernels load, and buffers reach their sizes, in the first half. Other programs may share the GPU and
  // move pages out, so only the long form judges more than the heap.
  glm::dvec3 early(0.0);
  for (int round = 0; round < rounds / 2; ++round) early = glm::max(early, memory[round]);
  const glm::dvec3 growth = glm::min(memory[rounds - 2], memory[rounds - 1]) - early;
  EXPECT_LT(growth.x, 4.0) << "MiB more heap";
  if (!long_form) return;
  EXPECT_LT(growth.y, 16.0) << "MiB more resident";
  EXPECT_LT(growth.z, 8.0) << "MiB more of the GPU";
}

TEST_F(WindowTest, RandomEditsLeaveNoStalePictureAndNoMemory) { soak(*display_, {}); }

TEST_F(WindowTest, BricksSurviveRandomChanges) { soak(*display_, {.memory_limit_bytes = 80 << 10}); }

TEST_F(WindowTest, SurvivesRandomClicksAndKeys) {
  const std::string keys[] = {"1", "3", "7", "8",    "0",      "u",      "a",     "z",
                              "f", "o", "v", "Left", "Delete", "ctrl+z", "ctrl+y"};
  RandomEdits user(number_in("VOLRENDER_SOAK_SEED").value_or(1));
  start();
  for (int i = 0; i < number_in("VOLRENDER_SOAK_CLICKS").value_or(60); ++i) {
    const std::vector<std::string> names = controls();
    const glm::ivec2 at = place(names[user.pick(names.size())], glm::dvec2(user.within(0.1, 0.9)));
    const int action = user.pick(10);
    if (action == 0) {
      key(keys[user.pick(std::size(keys))]);
    } else if (action == 1) {
      resize({640 + user.pick(200), 420 + user.pick(300)});
    } else if (action < 5) {
      // Keys go to the window only while the mouse is in it.
      const glm::ivec2 to =
          glm::clamp(at + glm::ivec2(user.within(-60, 60)), glm::ivec2(0), place("Status bar", {1, 1}) - 1);
      drag(at, to - at, user.pick(4) == 0 ? 3 : 1);
    } else {
      click(at);
    }
    // The file chooser leads out of the test's folder.
    if (state("@File name") != "absent") key("Escape");
  }
  // Whatever the scene has become, it can be saved and opened.
  click(place("Status bar"));
  key("Escape");
  key("ctrl+shift+s");
  enter("last");
  EXPECT_NO_THROW(open_input(folder_ / "last.json"));
  EXPECT_EQ(close(), 0) << log();
}

}  // namespace
}  // namespace volrender::test
