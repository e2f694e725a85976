// Cameras and animations.

#include <gtest/gtest.h>

#include <algorithm>

#include "renderer/scene/animation.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/transfer.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

constexpr glm::ivec2 size{200, 100};
constexpr Camera front{.position = {0, -10, 0}, .up = {0, 0, 1}};

template <class Vector>
testing::AssertionResult near(const Vector& a, const Vector& b) {
  if (glm::distance(a, b) < 1e-9) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "they are " << glm::distance(a, b) << " apart";
}

glm::dvec2 pixel_of(const Camera& camera, const glm::dvec3& point) {
  return to_pixel(camera, size, point).value_or(glm::dvec2(NAN));
}

TEST(Camera, OrbitsToItsRightAndUpwards) {
  EXPECT_TRUE(near(orbit(front, 90).position, {10, 0, 0}));
  EXPECT_TRUE(near(orbit(front, 0, 30).position, {0, -5 * std::sqrt(3.0), 5}));
  EXPECT_EQ(orbit(front, 40, 30).up, front.up);
  const Camera over_the_pole = orbit(orbit(front, 0, 90), 0, 90);
  EXPECT_TRUE(near(over_the_pole.position, {0, 10, 0}));
  EXPECT_TRUE(near(basis_of(over_the_pole).right, {1, 0, 0}));
}

TEST(Camera, MovesThePictureAsAsked) {
  for (const Camera& camera : {front, with_projection(front, Projection::orthographic)}) {
    const glm::dvec2 middle(100, 50);
    const glm::dvec2 offset = pixel_of(camera, {1, 0, 0}) - middle;
    EXPECT_TRUE(near(offset, {100 / (20 * std::tan(M_PI / 12)), 0}));
    EXPECT_TRUE(near(pixel_of(pan(camera, {0.1, 0.2}), {0, 0, 0}), {110, 70}));
    EXPECT_TRUE(near(pixel_of(zoom(camera, 2), {1, 0, 0}), middle + 2.0 * offset));
    EXPECT_TRUE(near(pixel_of(roll(camera, 90), {1, 0, 0}), {100, 50 - offset.x}));
    const PixelRay ray = ray_through(camera, size, {17.5, 3.5});
    EXPECT_TRUE(near(pixel_of(camera, ray.origin + 7.0 * ray.direction), {17.5, 3.5}));
  }
  EXPECT_FALSE(to_pixel(front, size, {0, -11, 0}));
}

TEST(Camera, StandardViewsShowTheWholeBoxFromTheirSide) {
  const Volume volume = phantom({4, 9, 6}, three_balls);
  const Scene scene{.size = size};
  for (const std::string_view name : view_names) {
    double reach = 0.0;
    for (int i = 0; i < 8; ++i) {
      const glm::dvec3 corner = glm::dvec3(glm::ivec3(i & 1, i >> 1 & 1, i >> 2) * volume.dims) - 0.5;
      const glm::dvec2 place =
          2.0 * pixel_of(standard_view(scene, volume, name), corner) / glm::dvec2(size) - 1.0;
      reach = std::max({reach, std::abs(place.x), std::abs(place.y)});
    }
    EXPECT_NEAR(reach, 0.94, 0.01) << name;
  }
  const auto basis = [&](const char* name) { return basis_of(standard_view(scene, volume, name)); };
  EXPECT_TRUE(near(basis("anterior").right, {1, 0, 0}));
  EXPECT_TRUE(near(basis("anterior").up, {0, 0, 1}));
  EXPECT_TRUE(near(basis("left").forward, {-1, 0, 0}));
  EXPECT_TRUE(near(basis("inferior").right, {1, 0, 0}));
  EXPECT_TRUE(near(basis("+z").right, {1, 0, 0}));
  EXPECT_TRUE(near(basis("+z").up, {0, 1, 0}));
}

TEST(Animation, TurntableLoopsWithoutASeamOrAChangeOfLight) {
  const Scene scene = default_scene(phantom({8, 8, 8}, three_balls));
  const Animation turn = with_turntable(still(scene, 6));
  EXPECT_TRUE(turn.scene_at(0) == scene);
  Scene last = turn.scene_at(5);
  EXPECT_TRUE(near(orbit(last.camera, 60).position, scene.camera.position));
  last.camera = scene.camera;
  EXPECT_TRUE(last == scene);
}

TEST(Animation, TimeSeriesGivesEachFrameAnEqualShare) {
  const Animation series = with_time_series(still({}, 6), 3);
  for (int i = 0; i < 6; ++i) EXPECT_EQ(series.scene_at(i).frame, i / 2);
}

TEST(Animation, KeyframesMoveCameraClippingAndTransfer) {
  const Volume volume = phantom({8, 8, 8}, three_balls);
  const Scene from{.transfers = {{.points = {{0, {1, 0, 0}, 0}, {10, {1, 0, 0}, 1}}}},
                   .lighting = Lighting::stars,
                   .camera = front};
  Scene to = from;
  to.camera = zoom(orbit(front, 90), 0.25);
  to.clip_planes = {{volume.center(), {0, 0, 1}}};
  to.exposure = 5.0;
  set_window(to.transfers[0], {20, 30});

  const Animation path = through_keyframes({from, to}, volume, 3);
  EXPECT_TRUE(path.scene_at(0) == from);
  const Scene middle = path.scene_at(1);
  EXPECT_TRUE(near(middle.camera.position, zoom(orbit(front, 45), 0.5).position));
  EXPECT_EQ(window_of(middle.transfers[0]).low, 10.0);
  ASSERT_EQ(middle.clip_planes.size(), 1U);
  EXPECT_TRUE(near(middle.clip_planes[0].point, volume.center() + glm::dvec3(0, 0, volume.radius() / 2)));
  to.exposure = from.exposure;
  EXPECT_TRUE(path.scene_at(2) == to);
}

}  // namespace
}  // namespace volrender::test
