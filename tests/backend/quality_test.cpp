// Every acceleration against the baseline.

#include <algorithm>
#include <random>

#include <hwy/targets.h>

#include "renderer/backend/variants.hpp"
#include "tests/backend/scenes.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using Quality = OnEachBackend;

constexpr glm::dvec3 white{1.0};

float largest_difference(const Frame& one, const Frame& other) {
  float largest = 0.0f;
  for (std::size_t i = 0; i < one.pixels.size(); ++i) {
    for (int part = 0; part < 4; ++part)
      largest = std::max(largest, std::abs(one.pixels[i][part] - other.pixels[i][part]));
  }
  return largest;
}

double coverage(const Frame& frame) {
  double sum = 0.0;
  for (const glm::vec4& pixel : frame.pixels) sum += pixel.a;
  return sum;
}

TEST_P(Quality, TheDefaultMatchesTheBaselineInEveryKindOfScene) {
  const auto head = std::make_shared<Volume>(ct_phantom());
  for (const auto& [name, scene] : ct_scenes(*head)) {
    const Frame frame = draw(head, scene);
    EXPECT_GT(coverage(frame), 100.0) << name;
    EXPECT_GE(psnr_db(scene, frame, draw(head, scene, baseline)), same_quality_db) << name;
  }
}

TEST_P(Quality, StridesThroughLitNoiseAddNoNoise) {
  std::minstd_rand random(3);  // NOLINT(bugprone-random-generator-seed): the same noise every time
  const auto noise = std::make_shared<Volume>(
      volume_by_index<std::uint8_t>({48, 48, 200}, [&](int, int, int) { return random() % 256; }));
  for (double opacity = 0.0003; opacity < 0.05; opacity *= 1.3) {
    Scene scene = scene_of(*noise, {{0, white, opacity}}, {0.05, 0.02, 1.0});
    scene.camera.height = 30.0;
    scene.size = {32, 32};
    scene.lighting = Lighting::headlight;
    EXPECT_GE(psnr_db(scene, draw(noise, scene), draw(noise, scene, baseline)), same_quality_db) << opacity;
  }
}

TEST_P(Quality, SkippingHidesNoFaintSpeckInAProjection) {
  std::minstd_rand random(5);           // NOLINT(bugprone-random-generator-seed): the same specks every time
  for (const int depth : {40, 1300}) {  // The second needs several queues of slabs
    const auto specks =
        std::make_shared<Volume>(volume_by_index<std::uint8_t>({32, 32, depth}, [&](int, int, int) {
          return random() % (std::size_t{8} * depth) == 0 ? 28 + random() % 200 : 128;
        }));
    for (double window = 100.0; window < 30000.0; window *= 1.5) {
      Scene scene = scene_of(*specks, {{128 - window, glm::dvec3(0.0), 1}, {128 + window, white, 1}},
                             {0.004, 0.003, 1.0});
      scene.camera.height = 24.0;
      scene.size = {64, 64};
      for (const Mode mode : {Mode::mip, Mode::minip}) {
        scene.mode = mode;
        const Frame frame = draw(specks, scene), expected = draw(specks, scene, baseline);
        EXPECT_GE(psnr_db(scene, frame, expected), same_quality_db) << depth << " " << window;
        EXPECT_LT(largest_difference(frame, expected), 1.0f / 255.0f) << depth << " " << window;
      }
    }
  }
}

TEST_P(Quality, UnrollingNeverChangesThePicture) {
  const auto head = std::make_shared<Volume>(ct_phantom(32));
  for (auto [name, scene] : ct_scenes(*head)) {
    if (!name.starts_with("layers") && name != "nebula") continue;
    scene.size = {40, 30};
    scene.stop_opacity = 1.0;
    for (const std::size_t stars : {1, 7, 16, 19}) {
      if (stars > 1 && scene.lighting != Lighting::stars) break;
      while (scene.stars.size() < stars) {
        scene.stars.push_back(
            {.position = scene.stars.back().position + glm::dvec3(5.0, -9.0, 3.0), .luminosity = 0.2});
      }
      Scene lit = scene;
      lit.stars.resize(stars);
      const Frame rolled = draw(head, lit, {.variant = {Style::rolled}});
      for (const Variant& variant : variants_for(lit)) {
        if (variant.style == Style::baseline || variant.style == Style::back_to_front) continue;
        EXPECT_LT(largest_difference(draw(head, lit, {.variant = variant}), rolled), 1e-4f)
            << name << " " << label_of(variant);
      }
      EXPECT_LT(
          largest_difference(draw(head, lit, {.variant = {Style::back_to_front}}), draw(head, lit, baseline)),
          1e-4f)
          << name;
    }
  }
}

TEST_P(Quality, NothingIsStaleAfterAnEdit) {
  const auto head = std::make_shared<Volume>(ct_phantom(32));
  Scene scene = ct_scenes(*head).front().scene;
  scene.size = {64, 48};
  const std::vector<std::function<void()>> edits{
      [&] {
        scene.transfers[0].points = {{-600, white, 0}, {-200, white, 0.05}};
      },
      [&] {
        scene.transfers[0].points = {{-1100, white, 0}, {2000, white, 0.2}};
      },
      [&] {
        scene.transfers[0].points = {{30, white, 0}, {32, white, 0.9}, {34, white, 0}};
      },
      [&] {
        scene.transfers[0].points = {{-100, white, 0}, {800, white, 0.6}};
      },
      [&] { scene.lighting = Lighting::headlight; },
      [&] { scene.lighting = Lighting::stars; },
      [&] { scene.stars[1].position.y -= 90.0; },
      [&] { scene.stars[4].temperature = 2500.0; },
      [&] { scene.stars.erase(scene.stars.begin()); },
      [&] { scene.density = 0.3; },
      [&] { scene.step = 1.3; },
      [&] { scene.crop.high.x = 0.6; },
      [&] {
        scene.clip_planes = {{head->center(), {0, 1, 0}}};
      },
      [&] { scene.interpolation = Interpolation::nearest; },
      [&] { scene.mode = Mode::iso; },
      [&] { scene.iso_value = -300.0; },
      [&] { scene.mode = Mode::mip; },
      [&] {
        scene.size = {16, 12};
      },
      [&] { scene.mode = Mode::nebula; },
      [&] { scene.dust.g = -0.3; },
      [&] { scene.dust.extinction *= 3.0; }};
  Frame before = draw(head, scene);
  for (std::size_t i = 0; i < edits.size(); ++i) {
    edits[i]();
    const Frame frame = draw(head, scene);
    Renderer fresh({.backend = GetParam()});
    EXPECT_TRUE(frame.pixels == linear_frame(fresh, head, scene)) << "edit " << i;
    EXPECT_FALSE(frame.pixels == before.pixels) << "edit " << i;
    before = frame;
  }
}

TEST_P(Quality, ThinFeaturesAtCellBordersShowFromEverySide) {
  for (const int at : {7, 8, 15, 16, 32}) {
    const auto dot = std::make_shared<Volume>(volume_by_index<std::uint8_t>(
        {33, 33, 33}, [at](int x, int y, int z) { return x == at && y == at && z == at ? 255 : 0; }));
    const auto sheet = std::make_shared<Volume>(volume_by_index<std::uint8_t>(
        {33, 33, 33}, [at](int x, int y, int z) { return glm::ivec3(x, y, z)[at % 3] == at ? 255 : 0; }));
    for (const auto& volume : {dot, sheet}) {
      for (int view = 0; view < 27; ++view) {
        if (view == 13) continue;
        Scene scene = scene_of(*volume, {{20, white, 0}, {255, white, 0.8}},
                               glm::ivec3(view % 3, view / 3 % 3, view / 9) - 1);
        scene.size = {96, 96};
        scene.mode = view % 4 == 3 ? Mode::mip : Mode::composite;
        const Frame expected = draw(volume, scene, baseline);
        ASSERT_GT(coverage(expected), 0.05);
        ASSERT_LT(largest_difference(draw(volume, scene), expected), 1.0f / 255.0f) << at << " from " << view;
      }
    }
  }
}

/// The same tolerance holds between a GPU and the CPU, and between the CPU's instruction sets.
TEST_P(Quality, ThePictureMatchesThatOfScalarCode) {
  hwy::SetSupportedTargetsForTest(HWY_SCALAR);
  Renderer scalar({.backend = Backend::cpu});
  hwy::SetSupportedTargetsForTest(0);
  hwy::DisableTargets(HWY_AVX3);
  Renderer narrow({.backend = GetParam()});
  hwy::DisableTargets(0);
  ASSERT_TRUE(scalar.device().driver.starts_with("scalar"));

  const auto head = std::make_shared<Volume>(ct_phantom());
  for (const auto& [name, scene] : ct_scenes(*head)) {
    const std::vector<glm::vec4> expected = linear_frame(scalar, head, scene);
    EXPECT_GE(covered_psnr_db(scene, draw(head, scene).pixels, expected), 45.0) << name;
    EXPECT_GE(covered_psnr_db(scene, linear_frame(narrow, head, scene), expected), 45.0) << name;
  }
}

VOLRENDER_ON_BOTH_BACKENDS(Quality);

}  // namespace
}  // namespace volrender::test
