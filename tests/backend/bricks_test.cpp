// Volumes that are drawn in pieces.

#include <algorithm>
#include <barrier>
#include <mutex>
#include <thread>

#include <gmock/gmock.h>

#include "renderer/backend/parts.hpp"
#include "tests/backend/scenes.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using Bricks = OnEachBackend;

constexpr glm::dvec3 white{1.0};

TEST_P(Bricks, GiveTheSamePictureInEveryKindOfScene) {
  const auto head = std::make_shared<Volume>(ct_phantom());
  // The first streams most of its bricks, and the second keeps all that show bone.
  for (const std::size_t limit : {40 << 10, 200 << 10}) {
    Renderer bricked({.backend = GetParam(), .memory_limit_bytes = limit});
    for (const auto& [name, scene] : ct_scenes(*head)) {
      if (scene.transfers.size() > 1 && limit < (100 << 10)) continue;
      const Frame whole = draw(head, scene, baseline);
      EXPECT_GE(covered_psnr_db(scene, linear_frame(bricked, head, scene), whole.pixels), same_quality_db)
          << name;
      EXPECT_GE(covered_psnr_db(scene, linear_frame(bricked, head, scene, baseline), whole.pixels), 60.0)
          << name;
    }
  }
}

TEST_P(Bricks, ThatStreamAgainDrawWhatTheyDrewAtFirst) {
  const Volume head = ct_phantom(96);
  const auto scaled = [&]<class T>(T, double offset, double factor) {
    return volume_by_index<T>(head.dims, [&](int x, int y, int z) {
      return (head.field().value({x, y, z}) + offset) * factor;
    });
  };
  for (const Volume& one : {head, scaled(std::uint8_t{}, 1024.0, 0.05), scaled(float{}, 0.0, 0.7)}) {
    const auto volume = std::make_shared<Volume>(one);
    for (const auto& [name, scene] : ct_scenes(*volume)) {
      if (name != "haze" && name != "two channels") continue;
      Renderer bricked({.backend = GetParam(), .memory_limit_bytes = one.size_bytes() / 2});
      const std::vector<glm::vec4> first = linear_frame(bricked, volume, scene);
      // A GPU packs bricks in the second frame, as many as fit, and unpacks them from the third.
      for (int frame = 2; frame <= 4; ++frame)
        EXPECT_TRUE(linear_frame(bricked, volume, scene) == first) << name;
    }
  }
}

TEST_P(Bricks, LeaveNoSeamFromAnySide) {
  const auto cube = std::make_shared<Volume>(constant_volume({60, 60, 60}));
  Renderer bricked({.backend = GetParam(), .memory_limit_bytes = 50 << 10});
  for (int view = 0; view < 27; ++view) {
    if (view == 13) continue;
    Scene scene = haze_of(*cube, 0.02, glm::ivec3(view % 3, view / 3 % 3, view / 9) - 1);
    scene.camera.projection = view % 2 == 0 ? Projection::perspective : Projection::orthographic;
    const Frame whole = draw(cube, scene);
    const DrawOptions options{.variant = {view % 5 == 0 ? Style::back_to_front : Style::automatic}};
    const std::vector<glm::vec4> pixels = linear_frame(bricked, cube, scene, options);
    for (std::size_t i = 0; i < pixels.size(); ++i) ASSERT_NEAR(pixels[i].a, whole.pixels[i].a, 1e-4) << view;
  }
}

TEST_P(Bricks, ReachPastTheLargestTexture) {
  const Volume needle = volume_by_index<std::uint8_t>(
      {16385, 4, 4}, [](int x, int y, int z) { return x == 16384 && y == 3 && z == 3 ? 255 : 0; });
  Scene scene = scene_of(needle, {{0, white, 0}, {255, white, 0.9}});
  scene.camera = {.position = {16384, 3, 20},
                  .target = {16384, 3, 3},
                  .projection = Projection::orthographic,
                  .height = 8.0};
  const Frame frame = draw(needle, scene);
  EXPECT_GT(frame.middle().a, 0.7);
  EXPECT_EQ(frame.at(15, 32).a, 0.0f);
}

TEST_P(Bricks, ALimitThatIsTooSmallIsRefusedWithOneThatWorks) {
  const auto head = std::make_shared<Volume>(ct_phantom());
  Scene scene = ct_scenes(*head).front().scene;
  for (const Lighting lighting : {Lighting::none, Lighting::traced}) {
    scene.lighting = lighting;
    scene.samples = 1;
    std::string message;
    try {
      Renderer({.backend = GetParam(), .memory_limit_bytes = lighting == Lighting::none ? 1000 : 100000})
          .draw(head, scene);
    } catch (const Error& error) {
      message = error.what();
    }
    ASSERT_THAT(message, testing::ContainsRegex("[0-9]K of memory"));
    const std::size_t needed = std::stoul(message.substr(message.find_first_of("0123456789"))) << 10;
    EXPECT_NO_THROW(Renderer({.backend = GetParam(), .memory_limit_bytes = needed}).draw(head, scene));
    EXPECT_THROW(Renderer({.backend = GetParam(), .memory_limit_bytes = needed - 2048}).draw(head, scene),
                 Error);
  }
}

/// What MPI's all-reduce does, among threads.
class Meeting {
 public:
  explicit Meeting(int count) : barrier_(count) {}

  template <class T>
  void reduce(std::span<T> values, T (*combine)(T, T)) {
    {
      const std::scoped_lock lock(mutex_);
      const bool first = shared_.empty();
      shared_.resize(values.size());
      for (std::size_t i = 0; i < values.size(); ++i)
        shared_[i] = first ? values[i] : combine(static_cast<T>(shared_[i]), values[i]);
    }
    barrier_.arrive_and_wait();
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(shared_[i]);
    barrier_.arrive_and_wait();
    {
      const std::scoped_lock lock(mutex_);
      shared_.clear();
    }
    barrier_.arrive_and_wait();
  }

 private:
  std::mutex mutex_;
  std::barrier<> barrier_;
  std::vector<double> shared_;
};

TEST_P(Bricks, PartsJoinToTheWholePicture) {
  const auto head = std::make_shared<Volume>(ct_phantom());
  Meeting meeting(2);
  const auto part = [&](int first, int end) {
    return RendererOptions{
        .backend = GetParam(),
        .part = VolumePart{first, end,
                           [&](std::span<float> values) {
                             meeting.reduce<float>(values, [](float a, float b) { return a + b; });
                           },
                           [&](std::span<double> values) {
                             meeting.reduce<double>(values,
                                                    [](double a, double b) { return std::min(a, b); });
                           }}};
  };
  Renderer back(part(0, 17)), front(part(17, head->dims.z));
  for (NamedScene& named : ct_scenes(*head)) {
    if (named.name == "inside") continue;  // Its rays cross the slices both ways
    Scene& scene = named.scene;
    scene.stop_opacity = 1.0;
    std::vector<RayState> near(std::size_t{1} * scene.size.x * scene.size.y), far(near.size());
    const auto draw_part = [&](Renderer* renderer, std::vector<RayState>* states) {
      renderer->draw(head, scene, {.format = PixelFormat::partial});
      renderer->read(*states);
    };
    std::thread other(draw_part, &back, &far);
    draw_part(&front, &near);
    other.join();
    for (std::size_t i = 0; i < near.size(); ++i) near[i] = join(scene.mode, near[i], far[i]);
    EXPECT_GE(covered_psnr_db(scene, linear_frame(front, head, scene, {.joined = near}),
                              draw(head, scene, baseline).pixels),
              same_quality_db)
        << named.name;
  }
}

VOLRENDER_ON_BOTH_BACKENDS(Bricks);

}  // namespace
}  // namespace volrender::test
