// How much light a path lets through.

#include <limits>

#include <glm/geometric.hpp>

#include "tests/backend/scenes.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using Opacity = OnEachBackend;

constexpr glm::dvec3 white{1.0}, red{1.0, 0.0, 0.0}, green{0.0, 1.0, 0.0};
constexpr double tolerance = 1.0 / 255.0;

TEST_P(Opacity, DoesNotDependOnDirectionOrStep) {
  const Volume cube = constant_volume({20, 20, 5}, {1, 1, 4});
  for (const glm::dvec3& side : {glm::dvec3(1, 0, 0), {0, 1, 0}, {0, 0, 1}}) {
    for (const double step : {0.1, 0.5, 1.0, 3.0, 50.0}) {
      Scene scene = haze_of(cube, 0.05, side);
      scene.step = step;
      EXPECT_NEAR(draw(cube, scene).middle().a, 0.632, 1e-3) << step;
      EXPECT_NEAR(draw(cube, scene, baseline).middle().a, 0.632, 1e-3) << step;
    }
  }
}

TEST_P(Opacity, FollowsUnitDistanceAndDensity) {
  const Volume cube = constant_volume({20, 20, 20});
  Scene scene = scene_of(cube, {{0, white, 0.2}});
  scene.transfers[0].unit_distance = 8.0;
  scene.density = 0.5;
  EXPECT_NEAR(draw(cube, scene).middle().a, 1.0 - std::pow(0.8, 0.5 * 20.0 / 8.0), 1e-4);
}

TEST_P(Opacity, ASlabThinnerThanAStepIsEvenlyThere) {
  const Volume cube = constant_volume({20, 20, 20});
  Scene by_planes = haze_of(cube, 0.5), by_crop = by_planes;
  by_planes.clip_planes = {{{0, 0, 7.3}, {0, 0, 1}}, {{0, 0, 6.9}, {0, 0, -1}}};
  by_crop.crop = {{0, 0, 0.51}, {1, 1, 0.53}};
  for (Scene& scene : {std::ref(by_planes), std::ref(by_crop)}) {
    scene.step = 1.0;
    scene.camera.height = 19.0;
    for (const glm::vec4& pixel : draw(cube, scene).pixels) ASSERT_NEAR(pixel.a, 0.181, 1e-3);
  }
}

TEST_P(Opacity, ACutawayRemovesOnlyWhatAllItsPlanesWould) {
  const Volume cube = constant_volume({20, 20, 20});
  Scene scene = haze_of(cube, 0.05);
  scene.clip_planes = {{cube.center(), {1, 0, 0}}, {{0, 0, 5}, {0, 0, 1}}, {{0, 0, 15}, {0, 0, -1}}};
  scene.cutaway = true;
  const Frame frame = draw(cube, scene);
  EXPECT_NEAR(frame.at(25, 32).a, opacity_of(0.05 * 20), 1e-3);
  EXPECT_NEAR(frame.at(40, 32).a, opacity_of(0.05 * 10), 1e-3);
}

TEST_P(Opacity, AWhiteSlabOnAClearBackgroundStaysWhite) {
  const auto cube = std::make_shared<Volume>(constant_volume({20, 20, 20}));
  Scene scene = haze_of(*cube, 0.05);
  scene.background = glm::dvec4(0.0);
  scene.size = {1, 1};
  renderer().draw(cube, scene);
  std::vector<std::uint8_t> rgba(4);
  renderer().read(rgba);
  EXPECT_EQ(rgba, (std::vector<std::uint8_t>{255, 255, 255, 161}));
}

TEST_P(Opacity, ChannelsAreMixedAtEachSample) {
  Volume slabs =
      volume_by_index({8, 8, 96}, [](int, int, int z) { return (z >= 26 && z < 46) || (z >= 50 && z < 70); });
  slabs.dims.z = 48;
  slabs.channels = 2;
  for (const double side : {1.0, -1.0}) {
    Scene scene = scene_of(slabs, {{0, red, 0}, {1, red, opacity_of(0.05)}}, {0, 0, side});
    scene.transfers.push_back({.channel = 1, .points = {{0, green, 0}, {1, green, opacity_of(0.05)}}});
    const glm::vec4 pixel = draw(slabs, scene).middle();
    EXPECT_NEAR(pixel.r, side > 0 ? 0.632 : 0.233, tolerance);
    EXPECT_NEAR(pixel.g, side > 0 ? 0.233 : 0.632, tolerance);
    EXPECT_EQ(pixel.b, 0.0f);
  }
}

template <class T>
Volume bands_of(const std::vector<double>& values) {
  return volume_by_index<T>({8 * values.size(), 8, 8}, [&](int x, int, int) { return values[x / 8]; });
}

TEST_P(Opacity, AJumpSeparatesNeighbouringValuesOfEveryType) {
  const std::vector<std::pair<Volume, double>> cases{
      {bands_of<std::int16_t>({-32768, 0, 3000, 3001, 32767}), 3000.5},
      {bands_of<std::int16_t>({-32768, -32768, -32768, -32767, 32767}), -32767.5},
      {bands_of<std::uint16_t>({0, 9, 65000, 65001, 65535}), 65000.5},
      {bands_of<std::int8_t>({-128, -9, -2, -1, 127}), -1.5},
      {bands_of<std::uint8_t>({0, 9, 200, 201, 255}), 200.5},
      {bands_of<std::int32_t>({2e9, 2e9, 2e9 + 70000, 2e9 + 70001, 2e9 + 99999}), 2e9 + 70000.5},
      {bands_of<std::uint64_t>({1e15, 1e15, 1e15 + 7, 1e15 + 8, 1e15 + 99}), 1e15 + 7.5},
      {bands_of<float>({-1e30, 0, 1e-20, 2e-20, 1e30}), 1.5e-20},
      {bands_of<double>({1e200, 1e200, 1.000000001e200, 1.000000002e200, 1.00000001e200}), 1.0000000015e200}};
  for (const auto& [bands, jump] : cases) {
    for (const DrawOptions& options : {DrawOptions{}, baseline}) {
      Scene scene = scene_of(bands, {{jump, white, 0}, {jump, white, opacity_of(0.125)}});
      scene.size = {5, 1};
      scene.camera.height = 8.0;
      const Frame frame = draw(bands, scene, options);
      for (int band = 0; band < 5; ++band) {
        EXPECT_NEAR(frame.at(band, 0).a, band < 3 ? 0.0 : 0.632, tolerance)
            << name_of(bands.type) << " " << band;
      }
    }
  }
}

TEST_P(Opacity, RescaledValuesAreWhatTheTransferFunctionSees) {
  Volume bands = bands_of<std::uint16_t>({10, 20, 30});
  bands.rescale = {-2.0, 100.0};
  Scene scene = scene_of(bands, {{50, white, 0}, {70, white, 0.2}});
  scene.size = {3, 1};
  scene.camera.height = 8.0;
  const Frame frame = draw(bands, scene);
  EXPECT_NEAR(frame.at(0, 0).a, 1.0 - std::pow(0.8, 8), 1e-3);
  EXPECT_NEAR(frame.at(1, 0).a, 1.0 - std::pow(0.9, 8), 1e-3);
  EXPECT_EQ(frame.at(2, 0).a, 0.0f);
}

TEST_P(Opacity, ValuesThatAreNotFiniteAreEmptyInEveryMode) {
  const Volume bands = bands_of<float>({0.5, std::nan(""), std::numeric_limits<double>::infinity(), 1.0});
  for (const Mode mode : {Mode::composite, Mode::mip, Mode::minip, Mode::average, Mode::nebula}) {
    Scene scene = haze_of(bands, 0.2);
    scene.mode = mode;
    scene.lighting = Lighting::stars;
    scene.stars = {{.position = {4.0, 30.0, 4.0}}};
    scene.size = {32, 1};
    scene.camera.height = 1.0;
    const Frame frame = draw(bands, scene);
    EXPECT_GT(frame.at(4, 0).a, 0.1);
    EXPECT_EQ(frame.at(12, 0), glm::vec4(0.0f));
    EXPECT_EQ(frame.at(20, 0), glm::vec4(0.0f));
    for (const glm::vec4& pixel : frame.pixels) ASSERT_TRUE(std::isfinite(glm::length(pixel)));
  }
}

TEST_P(Opacity, AThinShellHasNoWoodGrain) {
  const Volume ramp = volume_by_index(
      {48, 48, 48}, [](int x, int y, int z) { return std::hypot(x - 23.5, y - 23.5, z - 23.5); });
  for (const double half_width : {0.02, 0.1, 0.25, 0.5, 1.0}) {
    for (const Lighting lighting : {Lighting::none, Lighting::headlight}) {
      Scene scene = scene_of(ramp, {{18 - half_width, red, 0}, {18, white, 0.9}, {18 + half_width, green, 0}},
                             {1, 2, 3});
      scene.lighting = lighting;
      const Frame usual = draw(ramp, scene);
      scene.step = 1.0 / 32.0;
      EXPECT_GT(psnr_db(scene, usual, draw(ramp, scene, baseline)), 40.0) << half_width;
    }
  }
}

TEST_P(Opacity, GradientOpacityKeepsOnlySlopes) {
  const Volume slope =
      volume_by_index({24, 8, 20}, [](int x, int, int) { return std::max(x - 12, 0) * 3.0; }, {2, 1, 1});
  Scene scene = haze_of(slope, 0.1);
  scene.transfers[0].gradient_opacity = {1.0, 2.0};
  scene.size = {2, 1};
  scene.camera.height = 24.0;
  const Frame frame = draw(slope, scene);
  EXPECT_EQ(frame.at(0, 0).a, 0.0f);
  EXPECT_NEAR(frame.at(1, 0).a, 0.632, tolerance);
}

VOLRENDER_ON_BOTH_BACKENDS(Opacity);

}  // namespace
}  // namespace volrender::test
