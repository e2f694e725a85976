#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "renderer/output/file_names.hpp"
#include "renderer/output/input.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/transfer.hpp"
#include "tests/viewer/window_fixture.hpp"

namespace volrender::test {
namespace {

using testing::HasSubstr;

TEST_F(WindowTest, EditsTheTransferFunctionAndUndoesEachStep) {
  start();
  std::vector<Scene> steps{saved_scene()};
  const auto edited = [&] { return steps.emplace_back(saved_scene()).transfers.front(); };

  // The plot's top is opaque.
  drag(place("Opacity point 2"), {0, -200});
  EXPECT_DOUBLE_EQ(evaluate(edited(), 120).opacity, 1.0);

  const glm::ivec2 between = (place("Opacity point 2") + place("Opacity point 3")) / 2;
  click(glm::ivec2(between.x, place("Opacity point 1").y));
  EXPECT_LT(evaluate(edited(), 170).opacity, 0.03);
  click(place("Opacity point 2"), 3);
  EXPECT_LT(evaluate(edited(), 120).opacity, 0.03);

  click("Colour stop 3");
  click("Stop colour");
  click(place("Colour picker", {0.4, 0.75}));
  click(place("Look tab"));
  EXPECT_LT(glm::length(edited().points.back().color), 0.5);

  drag(place("Window span"), {-20, 0});
  const ValueRange shifted = window_of(edited());
  EXPECT_LT(shifted.low, 20);
  EXPECT_NEAR(shifted.width(), 190, 1e-9);
  drag(place("Window span", {1.0, 0.5}), {-60, 0});
  EXPECT_LT(window_of(edited()).width(), 160);
  EXPECT_NEAR(window_of(steps.back().transfers.front()).low, shifted.low, 1e-9);

  click("Gradient opacity");
  EXPECT_TRUE(edited().gradient_opacity);
  click("Preset");
  key("Escape");
  EXPECT_EQ(state("@ct-bone"), "absent");
  click("Colour map");
  click("viridis");
  EXPECT_GT(edited().points.back().color.g, 0.8);
  write_file(folder_ / "map.json", R"([{"RGBPoints": [0, 0, 0, 1]}])");
  drop("map.json");
  EXPECT_EQ(edited().points.back().color, glm::dvec3(0, 0, 1));

  for (std::size_t i = steps.size() - 1; i-- > 0;) {
    key("ctrl+z");
    EXPECT_EQ(saved_scene(), steps[i]) << "step " << i;
  }
  key("ctrl+y");
  EXPECT_EQ(saved_scene(), steps[1]);
  expect_view_matches_saved_scene();
}

TEST_F(WindowTest, DragsTheCropBoxAndClippingPlanes) {
  start();
  const Scene first = saved_scene();
  click("Clip tab");
  const glm::ivec2 top = place("Crop z high");
  drag(top, (place("Crop z low") - top) / 4);
  Scene scene = saved_scene();
  EXPECT_NEAR(scene.crop.high.z, 0.75, 0.05);
  EXPECT_EQ(scene.crop.low, glm::dvec3(0.0));
  EXPECT_EQ(scene.camera, first.camera);

  click("Add a plane");
  const ClipPlane added = saved_scene().clip_planes.at(0);
  drag(place("Plane slide"), (place("Plane tilt") - place("Plane slide")) / 2);
  const ClipPlane slid = saved_scene().clip_planes.at(0);
  EXPECT_GT(glm::dot(slid.point - added.point, added.normal), 2.0);
  EXPECT_LT(glm::length(glm::cross(slid.point - added.point, added.normal)), 1e-9);

  drag(place("Plane tilt"), {0, -60});
  scene = saved_scene();
  EXPECT_GT(glm::dot(scene.clip_planes.at(0).normal, basis_of(scene.camera).up), 0.3);
  EXPECT_EQ(scene.clip_planes.at(0).point, slid.point);
  click("Look tab");
  expect_view_matches_saved_scene();

  xdotool({"key", "ctrl+z", "ctrl+z", "ctrl+z", "ctrl+z"});
  EXPECT_EQ(saved_scene(), first);
}

TEST_F(WindowTest, AddsDragsAndRemovesStars) {
  start();
  key("h");
  click("Light tab");
  // A lamp follows the mouse on the map of directions, at its distance.
  const glm::dvec3 center(11.5);
  const glm::dvec3 lamp = saved_scene().stars[0].position - center;
  drag(place("Star 1"), place("View") - place("Star 1"));
  const Scene frontal = saved_scene();
  EXPECT_LT(
      glm::distance(frontal.stars[0].position, center - glm::length(lamp) * basis_of(frontal.camera).forward),
      0.5);

  click("Show the stars themselves");
  const Scene first = saved_scene();
  drag(place("Star 2"), {40, 25});
  const Scene moved = saved_scene();
  const auto seen = [](const Scene& scene) {
    return *to_pixel(scene.camera, scene.size, scene.stars[1].position);
  };
  EXPECT_LT(glm::distance(seen(moved) - seen(first), {40, 25}), 0.5);

  click("Remove this star");
  EXPECT_EQ(saved_scene().stars, (std::vector{first.stars[0], first.stars[2]}));
  click("Add a star");
  click("Colour by temperature");
  const std::vector<Star> stars = saved_scene().stars;
  ASSERT_EQ(stars.size(), 3);
  EXPECT_NE(stars[2].position, stars[1].position);
  EXPECT_NE(stars[2].temperature, stars[1].temperature);
}

TEST_F(WindowTest, EditsDustAndShowsEachLevelOfANebula) {
  start();
  click("Mode");
  click("Nebula");
  click(place("Albedo", {0.9, 0.5}));
  click(place("Glow", {0.2, 0.5}));
  const Dust dust = saved_scene().dust;
  EXPECT_NEAR(dust.albedo, 0.9, 0.03);
  EXPECT_GT(dust.emission.r, dust.emission.g);

  click("Light tab");
  click("Scattering");
  click("Multi-resolution");
  click("1:2");
  await_rest();
  EXPECT_EQ(state("level"), "1");
  const Scene scene = saved_scene();
  click("Look tab");
  await_rest();
  EXPECT_EQ(state("level"), "-1") << "a level alone must not pass for the picture";
  EXPECT_EQ(scene.scattering, Scattering::multiresolution);
  expect_view_matches_saved_scene();
}

TEST_F(WindowTest, RefinesATracedPictureAndSaysSoUntilItIsExact) {
  start({"scene.json", "--lighting", "traced", "--samples", "3"});
  expect_view_matches_saved_scene();
  click("Light tab");
  click(place("Paths", {0.99, 0.5}));
  wait_until("some of the paths", [&] { return place("View").x > 0 && std::stod(state("done")) > 0.0; });
  EXPECT_EQ(state("exact"), "false");
  key("ctrl+z");
  await_rest();
}

TEST_F(WindowTest, LinksTheSlicesByTheirCursor) {
  start();
  key("v");
  // The bead is at voxel 18, 17, 16: left, posterior and superior of the middle.
  const auto in_pane = [&](const std::string& pane, double right, double down) {
    const glm::ivec2 size = size_of(pane);
    return place(pane) + glm::ivec2(glm::dvec2(right, down) * (std::min(size.x, size.y) / 24.0));
  };
  click(in_pane("Axial slice", 6.5, 5.5));
  hover(in_pane("Coronal slice", 6.5, -4.5));
  EXPECT_THAT(state("probe"), HasSubstr("Value 250 "));
  EXPECT_THAT(state("probe"), HasSubstr("voxel 18, 17, 16"));
  click(in_pane("Sagittal slice", 5.5, -4.5), 4);
  hover(in_pane("Sagittal slice", 5.5, -4.5));
  EXPECT_THAT(state("probe"), HasSubstr("voxel 19, 17, 16"));
}

TEST_F(WindowTest, CentresOnWhatIsDoubleClicked) {
  start();
  key("h");
  const Scene first = saved_scene();
  const glm::dvec3 bead(18, 17, 16);
  hover(place("View", *to_pixel(first.camera, first.size, bead) / glm::dvec2(first.size)));
  // A busy machine can draw two clicks apart.
  wait_until("a double click", [&] {
    xdotool({"click", "--repeat", "2", "--delay", "0", "1"});
    return state("modified") == "true";
  });
  const Camera centred = saved_scene().camera;
  EXPECT_LT(glm::distance(centred.target, bead), 5.0);
  EXPECT_LT(glm::distance(basis_of(centred).forward, basis_of(first.camera).forward), 1e-9);
}

TEST_F(WindowTest, PlaysTimeAndEditsEachChannel) {
  const std::string one = read_file(folder_ / "phantom.raw");
  std::string voxels;
  for (int frame = 0; frame < 3; ++frame) {
    for (std::size_t i = 0; i < one.size(); ++i)
      voxels += {one[(i + frame) % one.size()], one[one.size() - 1 - i]};
  }
  write_file(
      folder_ / "series.nrrd",
      "NRRD0004\ntype: uint8\ndimension: 5\nsizes: 2 24 24 24 3\nkinds: vector space space space time\n"
      "encoding: raw\n\n" +
          voxels);
  write_file(folder_ / "scene.json", R"({"volume": "series.nrrd", "size": [400, 300], "step": 1})");
  start();
  const Scene first = saved_scene();
  ASSERT_EQ(first.transfers.size(), 2);
  click("Channel 1");
  drag(place("Window span"), {-15, 0});
  click(place("Frame", {0.95, 0.5}));
  const Scene edited = saved_scene();
  EXPECT_EQ(edited.transfers[0], first.transfers[0]);
  EXPECT_LT(window_of(edited.transfers[1]).low, window_of(first.transfers[1]).low);
  EXPECT_EQ(edited.frame, 2);
  key("period");
  EXPECT_EQ(state("time frame"), "0");
  key("comma");
  EXPECT_EQ(state("time frame"), "2");

  key("space");
  await("time frame", "1");
  await("time frame", "0");
  key("space");

  resize({700, 760});
  click("Export tab");
  click("Width");
  enter("60");
  click("Pictures");
  enter("6");
  click("Turn once around");
  click("Export a movie…");
  enter("time.png");
  await_rest();
  EXPECT_THAT(state("notice"), HasSubstr("time_0005.png"));
  for (int i = 0; i < 6; ++i) {
    const Scene shown =
        open_input(numbered_path(folder_ / "time.png", i), {.volume = folder_ / "series.nrrd"}).scene;
    EXPECT_EQ(shown.frame, i / 2);
    EXPECT_EQ(shown.camera, first.camera);
  }
}

TEST_F(WindowTest, ShowsLabelsWithoutInterpolation) {
  start();
  resize({700, 760});
  click("Preset");
  click("labels");
  EXPECT_EQ(saved_scene().interpolation, Interpolation::nearest);
  expect_view_matches_saved_scene();
  click("Interpolate between voxels");
  EXPECT_EQ(saved_scene().interpolation, Interpolation::linear);
  expect_view_matches_saved_scene();
}

}  // namespace
}  // namespace volrender::test
