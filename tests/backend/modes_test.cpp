// Projections, isosurfaces and star light on scans.

#include <array>
#include <numbers>

#include "renderer/scene/stars.hpp"
#include "tests/backend/scenes.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using Modes = OnEachBackend;

constexpr glm::dvec3 black{0.0}, white{1.0};

TEST_P(Modes, ProjectionsShowTheHighestLowestAndMeanValue) {
  const Volume layers = volume_by_index<std::uint8_t>({8, 8, 40}, [](int, int, int z) {
    return z < 10 ? 20 : z < 30 ? 80 : 40;
  });
  for (const auto& [mode, value] : {std::pair{Mode::mip, 80.0}, {Mode::minip, 20.0}, {Mode::average, 55.0}}) {
    Scene scene = scene_of(layers, {{0, black, 0.5}, {100, white, 0.5}});
    scene.mode = mode;
    const Frame frame = draw(layers, scene);
    EXPECT_NEAR(frame.middle().r, 0.5 * value / 100.0, 1e-3);
    EXPECT_NEAR(frame.middle().a, 0.5, 1e-3);
    EXPECT_EQ(frame.at(0, 0), glm::vec4(0.0f));
  }
}

TEST_P(Modes, ProjectionsShowEveryChannel) {
  // The second channel's voxels follow the first's.
  Volume layers = volume_by_index<std::uint8_t>({40, 40, 80}, [](int, int, int z) {
    return std::array{20, 80, 60, 40}[z / 20];
  });
  layers.dims.z = 40;
  layers.channels = 2;
  const auto shared = std::make_shared<const Volume>(layers);
  Scene scene = scene_of(layers, {{0, {1, 0, 0}, 0.0}, {100, {1, 0, 0}, 1.0}});
  scene.transfers.push_back({1, {{0, {0, 1, 0}, 0.0}, {100, {0, 1, 0}, 1.0}}});
  Renderer bricked({.backend = GetParam(), .memory_limit_bytes = 110 << 10});
  for (const auto& [mode, red, green] :
       {std::tuple{Mode::mip, 0.8f, 0.6f}, {Mode::minip, 0.2f, 0.4f}, {Mode::average, 0.5f, 0.5f}}) {
    scene.mode = mode;
    const Frame frame = draw(shared, scene);
    EXPECT_LT(glm::distance(frame.middle(), {red, green, 0.0f, 1.0f - (1.0f - red) * (1.0f - green)}),
              1.0 / 255.0);
    EXPECT_EQ(frame.at(0, 0), glm::vec4(0.0f));
    EXPECT_GT(covered_psnr_db(scene, frame.pixels, linear_frame(bricked, shared, scene, {})), 55.0);
  }
}

TEST_P(Modes, AnIsosurfaceIsOpaqueAndHasItsTrueOutline) {
  const Volume ramp = volume_by_index(
      {40, 40, 40}, [](int x, int y, int z) { return std::hypot(x - 19.5, y - 19.5, z - 19.5); });
  Scene scene = scene_of(ramp, {{0, black, 0.1}, {30, white, 0.1}}, {1, 2, 3});
  scene.mode = Mode::iso;
  scene.iso_value = 15.0;
  scene.camera.height = 40.0;
  scene.size = {200, 200};
  const Frame frame = draw(ramp, scene);
  double area = 0.0;
  for (const glm::vec4& pixel : frame.pixels) area += pixel.a / 25.0;
  EXPECT_NEAR(std::sqrt(area / std::numbers::pi), 15.0, 0.05);
  EXPECT_EQ(frame.middle(), glm::vec4(0.5f, 0.5f, 0.5f, 1.0f));
}

TEST_P(Modes, AStarLitIsosurfaceIsClosedWhereItIsCut) {
  // A rod along z, which reaches the volume's faces.
  const auto rod = std::make_shared<Volume>(volume_by_index(
      {48, 48, 48}, [](int x, int y, int) { return 100.0 - std::hypot(x - 23.5, y - 23.5); }));
  Scene open = scene_of(*rod, {{0, white, 1}}, {0, 0, 1});
  open.mode = Mode::iso;
  open.iso_value = 80.0;
  open.lighting = Lighting::stars;
  open.material = {.ambient = 0.0, .diffuse = 0.5, .specular = 0.0};
  // The star's light is 1 at the rod, and meets its ends at 60 degrees from their normal.
  constexpr double distance = 1e5;
  open.stars = {{.position = rod->center() + distance * glm::dvec3(std::sqrt(0.75), 0.0, 0.5)}};
  open.exposure = 4.0 * std::numbers::pi * distance * distance / power_of(open.stars[0]).y;
  Scene cropped = open, cut = open;
  cropped.crop.high.z = 0.6;
  cut.clip_planes = {{rod->center(), {0.0, 0.0, 1.0}}};
  Renderer bricked({.backend = GetParam(), .memory_limit_bytes = 100 << 10});
  for (const Scene& scene : {open, cropped, cut}) {
    const Frame frame = draw(rod, scene);
    EXPECT_NEAR(frame.middle().g, 0.25, 0.02);
    EXPECT_EQ(frame.middle().a, 1.0f);
    EXPECT_EQ(frame.at(15, 15).a, 0.0f);
    EXPECT_GE(covered_psnr_db(scene, linear_frame(bricked, rod, scene), frame.pixels), same_quality_db);
  }
}

/// A floor, and a tile that hangs over its left half.
Volume floor_and_tile() {
  return volume_by_index<std::uint8_t>(
      {64, 32, 48}, [](int x, int, int z) { return z < 8 || (x < 32 && z >= 30 && z < 38) ? 200 : 0; });
}

Scene floor_scene(const Volume& volume, Mode mode) {
  Scene scene = scene_of(volume, {{90, white, 0}, {110, white, 1}});
  scene.camera.position.z = 20.0;  // Under the tile
  scene.camera.target.z = 0.0;
  scene.camera.height = 16.0;
  scene.size = {4, 1};
  scene.mode = mode;
  scene.iso_value = 100.0;
  scene.lighting = Lighting::stars;
  scene.material = {.ambient = 0.1, .diffuse = 1.0};
  constexpr double distance = 1e4;
  scene.stars = {
      {.position = {32.0, 16.0, distance}, .luminosity = 0.5 * 4.0 * std::numbers::pi * distance * distance}};
  return scene;
}

TEST_P(Modes, AStarLightsASurfaceByItsIrradianceAndCastsShadows) {
  const Volume volume = floor_and_tile();
  for (const Mode mode : {Mode::composite, Mode::iso}) {
    const Frame frame = draw(volume, floor_scene(volume, mode));
    EXPECT_NEAR(frame.at(0, 0).r, 0.1, 0.01);
    EXPECT_NEAR(frame.at(3, 0).r, 0.6, 0.02);
  }
}

TEST_P(Modes, WhatIsClippedAwayCastsNoShadow) {
  const Volume volume = floor_and_tile();
  Scene by_plane = floor_scene(volume, Mode::composite), by_crop = by_plane;
  by_plane.clip_planes = {{{0, 0, 25}, {0, 0, 1}}};
  by_crop.crop.high.z = 0.5;
  EXPECT_NEAR(draw(volume, by_plane).at(0, 0).r, 0.6, 0.02);
  EXPECT_NEAR(draw(volume, by_crop).at(0, 0).r, 0.6, 0.02);
}

TEST_P(Modes, AStarLitCloudHasNoSeamWhereItsGradientCrossesTheView) {
  const Volume ramp = volume_by_index({16, 16, 16}, [](int x, int, int) { return x; });
  Scene scene = scene_of(ramp, {{0, white, 0.02}, {15, white, 0.1}});
  scene.camera.projection = Projection::perspective;
  scene.camera.fov_degrees = 0.05;
  scene.size = {2, 1};  // A ray on each side of the right angle
  scene.lighting = Lighting::stars;
  scene.stars = {{.position = {-100.0, 8.0, 30.0}, .luminosity = 1e5}};
  const Frame frame = draw(ramp, scene);
  EXPECT_GT(frame.at(0, 0).r, 0.2);
  EXPECT_NEAR(frame.at(0, 0).r, frame.at(1, 0).r, 1.0 / 255.0);
}

TEST_P(Modes, ACutFaceIsShadedByItsOwnNormal) {
  const Volume cube = constant_volume({20, 20, 20});
  Scene scene = scene_of(cube, {{0, white, 1}});
  scene.lighting = Lighting::headlight;
  scene.material = {.ambient = 0.0, .diffuse = 1.0};
  scene.clip_planes = {{cube.center(), {0.6, 0.0, 0.8}}};
  EXPECT_NEAR(draw(cube, scene).middle().r, 0.8, 1e-3);
}

VOLRENDER_ON_BOTH_BACKENDS(Modes);

}  // namespace
}  // namespace volrender::test
