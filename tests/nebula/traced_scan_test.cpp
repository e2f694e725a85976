// Traced lighting of volumes with transfer functions.

#include <numbers>
#include <utility>

#include <glm/glm.hpp>

#include "tests/nebula/benchmarks.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using std::numbers::pi;

/// The sphere of dust_sphere as a scan: 1 inside, 0 outside, and lit by nothing.
Problem ball(double opacity, const glm::dvec3& color = glm::dvec3(1.0)) {
  Problem problem = solved_by(dust_sphere(1.0), Method::traced);
  Scene& scene = problem.scene;
  scene.mode = Mode::composite;
  scene.transfers = {{.points = {{0.45, color, 0.0}, {0.55, color, opacity}}, .unit_distance = 0.02}};
  scene.material = {.ambient = 0.0, .diffuse = 1.0};
  scene.stars.clear();
  return problem;
}

/// One whose irradiance at the origin is 1.
Star sun(const glm::dvec3& direction, double angular_radius = 0.0) {
  constexpr double distance = 1e3;
  return {.position = distance * glm::normalize(direction),
          .luminosity = 4.0 * pi * distance * distance,
          .radius = distance * angular_radius};
}

class TracedScan : public OnEachBackend {
 protected:
  glm::dvec4 pixel_of(Problem problem, const glm::ivec2& at, int samples = 4096) {
    problem.scene.samples = samples;
    return sum_of_frame(renderer(), problem, {.region = PixelRegion{at, {1, 1}}});
  }
};

TEST_P(TracedScan, WhiteMatterUnderAnEvenSkyIsAsBrightAsTheSky) {
  for (const double opacity : {0.02, 0.9}) {
    Problem problem = ball(opacity);
    problem.scene.material.ambient = 1.0;
    problem.scene.sky = {pi, 0.5 * pi, 0.0};
    const glm::dvec4 pixel = pixel_of(problem, {26, 20});
    EXPECT_NEAR(pixel.x / pixel.w, 1.0, 0.03) << opacity;
    EXPECT_NEAR(pixel.y / pixel.w, 0.5, 0.015) << opacity;
    EXPECT_EQ(pixel.z, 0.0);
    EXPECT_EQ(pixel_of(problem, {0, 0}), glm::dvec4(0.0));
  }
}

TEST_P(TracedScan, SurfacesObeyLambertsLaw) {
  for (const Mode mode : {Mode::composite, Mode::iso}) {
    Problem problem = ball(1.0, {0.8, 0.5, 0.2});
    problem.scene.mode = mode;
    problem.scene.iso_value = 0.5;
    problem.scene.stars = {sun({1.0, 0.0, 1.0})};
    const glm::dvec4 middle = pixel_of(problem, {20, 20});
    EXPECT_NEAR(middle.x * pi / std::sqrt(0.5), 0.8, 0.03);
    EXPECT_NEAR(middle.z * pi / std::sqrt(0.5), 0.2, 0.01);
    EXPECT_NEAR(pixel_of(problem, {34, 20}).y * pi, 0.5, 0.02);
    EXPECT_LT(pixel_of(problem, {2, 20}).y, 0.002);
    problem.scene.material.specular = 0.5;
    EXPECT_NEAR(pixel_of(problem, {28, 20}).z / pixel_of(problem, {12, 20}).z, 9.9, 1.5);
  }
}

TEST_P(TracedScan, AStarWithASizeLightsBeyondTheTerminator) {
  Problem problem = ball(1.0);
  problem.scene.stars = {sun({1.0, 0.0, 0.0})};
  EXPECT_LT(pixel_of(problem, {20, 20}).y * pi, 0.01);
  // Half of the disc is up, and its centroid lies 4 / (3 pi) of the radius above the horizon.
  problem.scene.stars = {sun({1.0, 0.0, 0.0}, 0.4)};
  EXPECT_NEAR(pixel_of(problem, {20, 20}).y * pi, 0.5 * 0.4 * 4.0 / (3.0 * pi), 0.01);
}

TEST_P(TracedScan, CoversAsTheMarcherDoesWhateverIsCutAway) {
  const std::function<void(Scene&)> edits[] = {
      [](Scene&) {},
      [](Scene& scene) { scene.crop.high.z = 0.4; },
      [](Scene& scene) {
        scene.clip_planes = {{{}, {1.0, 0.0, 1.0}}, {{}, {1.0, 0.0, -1.0}}};
      },
      [](Scene& scene) { scene.cutaway = true; },
      [](Scene& scene) { scene.interpolation = Interpolation::nearest; },
      [](Scene& scene) {
        scene.transfers[0].gradient_opacity = GradientOpacity{0.0, 10.0};
      }};
  Problem problem = ball(0.015);
  problem.scene.samples = 24;
  problem.scene.step = 0.1;
  for (const auto& edit : edits) {
    edit(problem.scene);
    Problem marched = problem;
    marched.scene.lighting = Lighting::none;
    EXPECT_NEAR(sum_of_frame(renderer(), problem).w / sum_of_frame(renderer(), marched, baseline).w, 1.0,
                &edit == &edits[5] ? 0.08 : 0.02)
        << &edit - edits;
  }
}

TEST_P(TracedScan, FindsEverySingleVoxel) {
  std::vector<std::uint8_t> values(std::size_t{70} * 70 * 70);
  for (const std::size_t i : {0, 7, 8, 15, 16, 32, 69}) values[(((i * 29) % 70) * 70 + i) * 70 + 69 - i] = 1;
  Problem problem = ball(0.9);
  problem.volume = std::make_shared<Volume>(make_volume(glm::ivec3(70), std::move(values)));
  problem.scene.camera = {
      {34.5, 34.5, 200.0}, glm::dvec3(34.5), {0.0, 1.0, 0.0}, Projection::orthographic, 30.0, 70.0};
  problem.scene.size = {70, 70};
  problem.scene.samples = 4;
  EXPECT_NEAR(sum_of_frame(renderer(), problem).w, 7.0, 0.1);
}

TEST_P(TracedScan, MixesChannelsAtEachPoint) {
  // Red lies before green.
  Volume volume = make_volume<float>({1, 1, 4}, {0, 0, 1, 1, 1, 1, 0, 0});
  volume.channels = 2;
  Problem problem = ball(0.0);
  problem.volume = std::make_shared<Volume>(volume);
  const auto slab = [](int channel, const glm::dvec3& color) {
    return Transfer{channel, {{0.0, color, 0.0}, {1.0, color, 1.0 - std::exp(-0.5)}}};
  };
  problem.scene.transfers = {slab(0, {1.0, 0.0, 0.0}), slab(1, {0.0, 1.0, 0.0})};
  problem.scene.material.ambient = 1.0;
  const glm::dvec4 front = pixel_of(problem, {20, 20});
  problem.scene.camera.position.z *= -1.0;
  const glm::dvec4 back = pixel_of(problem, {20, 20});
  EXPECT_NEAR(front.w, 1.0 - std::exp(-2.0), 0.02);
  EXPECT_GT(front.x, 2.0 * front.y);
  EXPECT_NEAR(back.y / front.x, 1.0, 0.08);
}

TEST_P(TracedScan, RefinesToTheFinishedFrameAndRestartsOnAnEdit) {
  Problem problem = ball(0.5);
  Scene& scene = problem.scene;
  scene.stars = {sun({1.0, 1.0, 1.0}, 0.2)};
  scene.samples = 13;
  const DrawOptions progressive{.format = PixelFormat::linear, .progressive = true};
  FrameStats stats = renderer().draw(problem.volume, scene, progressive);
  EXPECT_FALSE(stats.exact);
  for (float done = 0.0f; !stats.exact; stats = renderer().draw(problem.volume, scene, progressive)) {
    ASSERT_GT(stats.done, std::exchange(done, stats.done));
  }
  scene.brightness = 2.0;
  EXPECT_TRUE(renderer().draw(problem.volume, scene, progressive).exact);
  const Frame refined = draw(problem.volume, scene, progressive);
  EXPECT_TRUE(refined.pixels == draw(problem.volume, scene).pixels);
  scene.camera.position.x = 1.0;
  EXPECT_FALSE(renderer().draw(problem.volume, scene, progressive).exact);
}

TEST_P(TracedScan, ALargeFrameIsWholeAtOnceAndRefinesToTheFinishedOne) {
  Problem problem = ball(0.5);
  problem.scene.material.ambient = 1.0;
  problem.scene.size = {331, 301};
  problem.scene.camera.height = 8.0;
  problem.scene.samples = 2;
  const DrawOptions progressive{.format = PixelFormat::linear, .progressive = true};
  const glm::dvec4 first = sum_of_frame(renderer(), problem, progressive);
  while (!renderer().draw(problem.volume, problem.scene, progressive).exact) continue;
  const glm::dvec4 last = sum_of_frame(renderer(), problem, progressive);
  EXPECT_NEAR(first.w / last.w, 1.0, 0.03);
  EXPECT_EQ(last, sum_of_frame(renderer(), problem));
}

TEST_P(TracedScan, HasNoUnrollingVariants) {
  const Problem problem = ball(0.5);
  EXPECT_THROW(draw(problem.volume, problem.scene, {.variant = {Style::macro, 4}}), Error);
}

VOLRENDER_ON_BOTH_BACKENDS(TracedScan);

}  // namespace
}  // namespace volrender::test
