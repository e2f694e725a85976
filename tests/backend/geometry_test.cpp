// Where things are in the picture.

#include <numbers>

#include <glm/geometric.hpp>

#include "renderer/scene/camera.hpp"
#include "tests/backend/scenes.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using Placement = OnEachBackend;

constexpr glm::dvec3 white{1.0};
const std::vector<glm::dvec3> six_sides{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};

/// In pixels from the top left corner, weighted by one component.
glm::dvec2 centroid(const Frame& frame, int component) {
  glm::dvec3 sum{0.0};
  for (int y = 0; y < frame.size.y; ++y) {
    for (int x = 0; x < frame.size.x; ++x)
      sum += glm::dvec3(x + 0.5, y + 0.5, 1.0) * double{frame.at(x, y)[component]};
  }
  return glm::dvec2(sum) / sum.z;
}

TEST_P(Placement, XPointsRightYUpAndZTowardsTheEye) {
  const Volume bars = volume_by_index<std::uint8_t>({21, 21, 21}, [](int x, int y, int z) {
    if (x > 10 && y == 10 && z == 10) return 1;
    if (y > 10 && x == 10 && z == 10) return 2;
    return x == 10 && y == 10 ? (z > 10 ? 3 : 1) : 0;
  });
  Scene scene = scene_of(bars, {{0, white, 0}, {1, {1, 0, 0}, 1}, {2, {0, 1, 0}, 1}, {3, {0, 0, 1}, 1}});
  scene.interpolation = Interpolation::nearest;
  const Frame frame = draw(bars, scene);
  EXPECT_GT(centroid(frame, 0).x, 38.0);
  EXPECT_LT(centroid(frame, 1).y, 27.0);
  EXPECT_NEAR(frame.middle().b, 1.0, 1e-3);
}

TEST_P(Placement, TheMiddleVoxelIsCentredFromSixSides) {
  const Volume dot =
      volume_by_index({5, 5, 5}, [](int x, int y, int z) { return x == 2 && y == 2 && z == 2; });
  for (const glm::dvec3& side : six_sides) {
    const glm::dvec2 found = centroid(draw(dot, scene_of(dot, {{0, white, 0}, {1, white, 0.5}}, side)), 3);
    EXPECT_LT(glm::distance(found, glm::dvec2(32.5)), 0.05);
  }
}

TEST_P(Placement, AVoxelOfAShearedVolumeIsWhereTheCameraSays) {
  Volume dot = volume_by_index({20, 16, 12}, [](int x, int y, int z) { return x == 15 && y == 4 && z == 8; });
  dot.geometry = {{100.0, -40.0, 7.0}, {{0.0, -1.0, 0.1}, {0.8, 0.0, 0.0}, {0.3, 0.4, -1.5}}};
  for (const Projection projection : {Projection::orthographic, Projection::perspective}) {
    Scene scene = scene_of(dot, {{0, white, 0}, {1, white, 0.1}}, {0.3, 0.5, -0.8});
    scene.camera.projection = projection;
    scene.size = {240, 160};
    const auto expected = to_pixel(scene.camera, scene.size, dot.geometry.to_world({15, 4, 8}));
    EXPECT_LT(glm::distance(centroid(draw(dot, scene), 3), expected.value_or(glm::dvec2(0.0))), 0.1);
  }
}

TEST_P(Placement, ACameraInsideSeesOnlyWhatIsAhead) {
  const Volume cube = constant_volume({40, 40, 40});
  Scene scene = haze_of(cube, 0.05);
  scene.camera = {
      .position = cube.center(), .target = cube.center() + glm::dvec3(0, 0, -1), .fov_degrees = 100};
  const Frame frame = draw(cube, scene);
  EXPECT_NEAR(frame.middle().a, 0.632, 1e-3);
  for (const glm::vec4& pixel : frame.pixels) ASSERT_GT(pixel.a, 0.63);
}

TEST_P(Placement, UnitsAndADistantEyeDoNotChangeThePicture) {
  std::optional<Frame> first;
  for (const double unit : {1.0, 1e-9, 1e20}) {
    Volume head = ct_phantom(24);
    head.geometry = {glm::dvec3(1e4 * unit), glm::dmat3(unit)};
    Scene scene = scene_of(head, {{0, white, 0}, {900, white, 0.5}}, {1, 2, 3});
    scene.transfers[0].unit_distance = unit;
    scene.lighting = Lighting::headlight;
    if (first) scene.camera.position += (scene.camera.position - scene.camera.target) * 1e6;
    const Frame frame = draw(head, scene);
    if (!first) first = frame;
    EXPECT_GT(frame.middle().a, 0.3);
    EXPECT_GT(psnr_db(scene, frame, *first), 60.0) << unit;
  }
}

TEST_P(Placement, NormalsAreRadialUnderUnevenSpacing) {
  constexpr double radius = 24.0;
  const Volume ball = volume_by_index(
      {64, 64, 16},
      [](int x, int y, int z) { return radius - std::hypot(x - 31.5, y - 31.5, 4.0 * (z - 7.5)); },
      {1, 1, 4});
  for (const Mode mode : {Mode::composite, Mode::iso}) {
    for (const DrawOptions& options : {DrawOptions{}, baseline}) {
      Scene scene = scene_of(ball, {{-0.2, white, 0}, {0, white, 1}}, {1, 0, 1});
      scene.mode = mode;
      scene.lighting = Lighting::headlight;
      scene.material = {.ambient = 0.0, .diffuse = 1.0};
      scene.camera.height = 65.0;
      const Frame frame = draw(ball, scene, options);
      for (int x = 4; x <= 20; ++x) {
        const glm::vec4 pixel = frame.at(32 + x, 32);
        EXPECT_NEAR(std::acos(pixel.r / pixel.a), std::asin(x / radius), 3.0 * std::numbers::pi / 180.0) << x;
      }
    }
  }
}

TEST_P(Placement, ARegionIsThatPartOfTheWholePicture) {
  const auto head = std::make_shared<Volume>(ct_phantom());
  const Scene scene = ct_scenes(*head).front().scene;
  const Frame whole = draw(head, scene, baseline);
  const Frame part = draw(head, scene, {.region = PixelRegion{{37, 21}, {50, 43}}});
  for (int y = 0; y < part.size.y; ++y) {
    for (int x = 0; x < part.size.x; ++x) ASSERT_NEAR(part.at(x, y).a, whole.at(x + 37, y + 21).a, 0.012);
  }
  EXPECT_GT(part.middle().a, 0.1);
}

TEST_P(Placement, NothingOfTheLastFrameStaysAroundTheVolume) {
  const auto cube = std::make_shared<Volume>(constant_volume({20, 20, 20}));
  Scene near = haze_of(*cube, 0.5);
  near.size = {203, 151};
  near.camera.height = 5.0;
  for (const glm::dvec3& shift : {glm::dvec3(0.0), {45, 0, 0}, {-30, 38, 0}, {0, -900, 0}, {0, 0, -900}}) {
    Scene far = near;
    far.camera = {far.camera.position + shift,
                  far.camera.target + shift,
                  far.camera.up,
                  Projection::orthographic,
                  30.0,
                  70.0};
    const Frame expected = draw(cube, far, baseline);
    ASSERT_GT(draw(cube, near).at(0, 0).a, 0.9);
    const Frame frame = draw(cube, far);
    for (std::size_t i = 0; i < frame.pixels.size(); ++i)
      ASSERT_NEAR(frame.pixels[i].a, expected.pixels[i].a, 1e-4);
  }
}

TEST_P(Placement, AVolumeOneVoxelThickIsDrawn) {
  for (int axis = 0; axis < 3; ++axis) {
    glm::ivec3 dims{3, 3, 3};
    glm::dvec3 side{0.0};
    dims[axis] = 1;
    side[axis] = 1.0;
    const Volume sheet = constant_volume(dims);
    EXPECT_NEAR(draw(sheet, haze_of(sheet, 1.0, side)).middle().a, 0.632, 1e-3);
  }
  const Volume voxel = constant_volume({1, 1, 1});
  EXPECT_NEAR(draw(voxel, haze_of(voxel, 1.0)).middle().a, 0.632, 1e-3);
}

VOLRENDER_ON_BOTH_BACKENDS(Placement);

}  // namespace
}  // namespace volrender::test
