#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <thread>

#include <gmock/gmock.h>
#include <glm/geometric.hpp>

#include "renderer/output/input.hpp"
#include "renderer/output/png.hpp"
#include "renderer/scene/camera.hpp"
#include "tests/viewer/window_fixture.hpp"

namespace volrender::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

double distance_of(const Camera& camera) { return glm::distance(camera.position, camera.target); }

TEST_F(WindowTest, ShowsTheSceneAfterDraggingSwappingAndResizing) {
  start();
  const Scene first = saved_scene();
  const CameraBasis basis = basis_of(first.camera);
  drag(place("View"), {70, 0});
  const Camera orbited = saved_scene().camera;
  EXPECT_LT(glm::dot(orbited.position - first.camera.position, basis.right), -10.0);
  EXPECT_NEAR(distance_of(orbited), distance_of(first.camera), 1e-6);

  drag(place("View"), {30, 20}, 3);
  const glm::dvec2 shift =
      *to_pixel(saved_scene().camera, first.size, orbited.target) - glm::dvec2(first.size) / 2.0;
  EXPECT_LT(glm::distance(shift, {30, 20}), 0.5);
  click(place("View"), 4);
  EXPECT_LT(distance_of(saved_scene().camera), 0.95 * distance_of(orbited));

  for (const auto& [keys, variant] : {std::pair{"1", "pragma x4"},
                                      {"2", "macro x4"},
                                      {"3", "function x4"},
                                      {"4", "template x4"},
                                      {"shift+u", "template x2"}}) {
    key(keys);
    await("variant", variant);
  }
  EXPECT_EQ(state("@Factor caution"), "absent");
  click("x16");
  await("variant", "template x16");
  EXPECT_NE(state("@Factor caution"), "absent");
  await_rest();
  EXPECT_NE(state("@Row template x16"), "absent");

  resize({803, 517});
  EXPECT_EQ(place("View", {1, 1}), glm::ivec2(803 - 340, 517 - 26));
  expect_view_matches_saved_scene();

  key("F12");
  await_rest();
  EXPECT_EQ(open_input(folder_ / "scene.png", {.volume = folder_ / "phantom.nhdr"}).scene.size,
            size_of("View"));
  EXPECT_EQ(close(), 0);
}

TEST_F(WindowTest, SleepsUnlessTimingIsOn) {
  start();
  // However slow the machine, it comes to a stretch in which nothing is drawn.
  std::string redraws;
  wait_until("the window to sleep", [&] {
    redraws = state("redraws");
    std::this_thread::sleep_for(std::chrono::milliseconds(400));
    await_rest();
    return state("redraws") == redraws;
  });
  const int frames = std::stoi(state("frames"));
  hover(place("View"));
  EXPECT_EQ(std::stoi(state("frames")), frames);
  key("t");
  wait_until("more frames", [&] { return place("View").x > 0 && std::stoi(state("frames")) > frames + 2; });
}

TEST_F(WindowTest, RacesAndInspectsVariants) {
  start();
  resize({640, 420});
  key("5");
  key("shift+t");
  for (const char* variant : {"auto", "pragma x2", "macro x4", "function x8", "template x16", "baseline"}) {
    place(std::string("Row ") + variant);
  }
  key("shift+t");
  click("Difference");
  await_rest();
  EXPECT_THAT(state("finding"), HasSubstr("pixels differ"));
  key("7");
  await("finding", "The two pictures are identical.");
  click("Samples");
  await_rest();
  EXPECT_THAT(state("finding"), testing::ContainsRegex("^[1-9][0-9.]* samples"));
}

TEST_F(WindowTest, UsesInteropOnTheGpu) {
  if (!VirtualDisplay::borrows()) GTEST_SKIP() << "needs a GPU, and a DISPLAY that it draws";
  start({"scene.json", "--backend", "cuda"});
  resize({701, 455});
  drop("scene.json");
  expect_view_matches_saved_scene();
  EXPECT_EQ(state("interop"), "true") << log();
  EXPECT_THAT(log(), Not(HasSubstr("host copy")));
}

TEST_F(WindowTest, ShowsTheSamePixelsThroughAHostCopy) {
  if (!cuda_works()) GTEST_SKIP() << "needs a GPU";
  start({"scene.json", "--backend", "cuda"}, {"VOLRENDER_HOST_COPY=1"});
  resize({701, 455});
  drop("scene.json");
  expect_view_matches_saved_scene();
  EXPECT_EQ(state("interop"), "false");
  EXPECT_THAT(log(), testing::MatchesRegex("[^\n]*host copy[^\n]*\n"));
}

class ScaledWindowTest : public WindowTest, public testing::WithParamInterface<double> {};

TEST_P(ScaledWindowTest, FillsTheWindowAndExportsTheSizeAskedFor) {
  if (VirtualDisplay::borrows()) GTEST_SKIP() << "would change the scale of a display that is not its own";
  const double scale = GetParam();
  display_->set_content_scale(scale);
  start();
  const glm::ivec2 window(glm::dvec2(700, 560) * scale);
  resize(window);
  EXPECT_EQ(place("View", {0, 0}), glm::ivec2(0, 40 * scale));
  EXPECT_EQ(place("View", {1, 1}), window - glm::ivec2(glm::dvec2(340, 26) * scale));
  expect_view_matches_saved_scene();

  click("Export tab");
  click("Width");
  enter("269");
  click("Height");
  enter("101");
  const glm::dvec2 view = size_of("View");
  EXPECT_NEAR(view.x / view.y, 269.0 / 101, 0.02);
  click("Export a picture…");
  enter("figure");
  await_rest();
  EXPECT_EQ(open_input(folder_ / "figure.png", {.volume = folder_ / "phantom.nhdr"}).scene.size,
            glm::ivec2(269, 101));
}

INSTANTIATE_TEST_SUITE_P(ContentScales, ScaledWindowTest, testing::Values(1.0, 1.5, 2.0));

TEST_F(WindowTest, OpensFilesAndSurvivesBadOnes) {
  start({});
  click("Choose a file…");
  enter("scene.json");
  await_rest();
  drag(place("View"), {40, 10});
  key("F12");
  await_rest();
  const Scene before = saved_scene();

  write_file(folder_ / "broken.nrrd",
             "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 9 9 9\nencoding: raw\n\nshort");
  drop("broken.nrrd");
  await_rest();
  EXPECT_THAT(state("notice"), HasSubstr("broken.nrrd"));
  EXPECT_EQ(saved_scene(), before);

  // The screenshot brings its view back, once it is told which volume it shows.
  key("f");
  drop("scene.png");
  place("File name");
  enter("phantom.nhdr");
  await_rest();
  key("ctrl+s");
  enter("again");
  EXPECT_EQ(open_input(folder_ / "again.json").scene.camera, before.camera);
}

TEST_F(WindowTest, WritesWhatItShowsAndBringsItBackFromThePicture) {
  start();
  drag(place("View"), {50, 20});
  click("Export tab");
  for (const char* control : {"Scale bar", "Colour bar", "Orientation marker", "White"}) click(control);
  xdotool({"key", "h", "F12"});
  await_rest();
  const Picture written = read_picture(folder_ / "scene.png");
  key("Escape");
  expect_view_to_be(written);
  EXPECT_EQ(close(), 0);

  start({"scene.png"});
  enter("phantom.nhdr");
  await_rest();
  resize(written.size + glm::ivec2(340, 66));
  xdotool({"key", "h", "Escape"});
  expect_view_to_be(written);
}

TEST_F(WindowTest, OpensAnExampleButNeverSavesOverIt) {
  start({});
  resize({640, 420});
  click("head");
  await_rest();
  EXPECT_THAT(state("volume"), HasSubstr("head"));
  key("ctrl+s");
  enter("mine.v2");
  EXPECT_EQ(open_input(folder_ / "mine.v2.json").volume->dims, glm::ivec3(181, 217, 181));
}

TEST_F(WindowTest, FinishesAMovieBeforeClosingAndAsksBeforeReplacingItsPictures) {
  write_file(folder_ / "turn_0007.png", "precious");
  start();
  click("Export tab");
  click("Width");
  enter("200");
  click("Pictures");
  enter("12");
  click("Export a movie…");
  enter("turn.png");
  EXPECT_EQ(read_file(folder_ / "turn_0007.png"), "precious");
  click("Replace");
  EXPECT_EQ(close(), 0);
  const auto camera_in = [&](const char* name) {
    return open_input(folder_ / name, {.volume = folder_ / "phantom.nhdr"}).scene.camera;
  };
  EXPECT_LT(
      glm::distance(orbit(camera_in("turn_0011.png"), 30).position, camera_in("turn_0000.png").position),
      1e-6);
}

TEST_F(WindowTest, ShowsFileNamesInScriptsThatItsOwnFontLacks) {
  // Georgian, which DejaVu has. A font without it shows two equal rows of question marks.
  const std::string names[] = {"აბგ", "დევ"};
  for (const std::string& name : names) write_file(folder_ / name, "");
  start({});
  key("ctrl+o");
  await("settled", "true");
  EXPECT_NO_THROW(wait_until("the names to differ", [&] {
    const Picture first = capture(names[0]);
    const Picture second = capture(names[1]);
    return first.size == second.size && largest_difference(first, second) > 100;
  }));
}

TEST_F(WindowTest, ShowsAnExportsProgressAndCancelsIt) {
  start();
  const Scene before = saved_scene();
  click("Export tab");
  click("Pictures");
  enter("100000");
  click("Export a movie…");
  enter("long.jpg");
  wait_until("some progress", [&] { return place("Cancel").x > 0 && std::stod(state("done")) > 0.0; });
  click("Cancel");
  await_rest();
  EXPECT_EQ(state("notice"), "");
  EXPECT_EQ(saved_scene(), before);
}

TEST_F(WindowTest, StaysUsableWhileAFileLoadsAndCancelsIt) {
  start();
  const Scene before = saved_scene();
  // Reading a pipe lasts until its other end is opened.
  ASSERT_EQ(mkfifo((folder_ / "slow.png").c_str(), 0600), 0);
  drop("slow.png");
  place("Cancel");
  key("o");
  EXPECT_EQ(state("busy"), "true");
  click("Cancel");
  fs::rename(folder_ / "slow.png", folder_ / "pipe");
  std::ofstream(folder_ / "pipe").close();
  await_rest();
  EXPECT_EQ(state("notice"), "");
  EXPECT_EQ(saved_scene().camera, with_projection(before.camera, Projection::orthographic));
}

TEST_F(WindowTest, AsksHowToReadARawFile) {
  write_file(folder_ / "bare.raw", read_file(folder_ / "phantom.raw"));
  start({});
  drop("bare.raw");
  click("Describe the file…");
  click("The file is raw voxels");
  for (const double x : {0.15, 0.5, 0.85}) {
    click(place("Voxels x, y, z", {x, 0.5}));
    enter("24");
  }
  click("Read");
  await_rest();
  key("ctrl+s");
  enter("bare");
  EXPECT_EQ(open_input(folder_ / "bare.json").volume->dims, glm::ivec3(24));
}

TEST_F(WindowTest, AsksBeforeReplacingAFile) {
  write_file(folder_ / "taken.json", "precious");
  start();
  key("ctrl+shift+s");
  enter("taken.json");
  EXPECT_EQ(read_file(folder_ / "taken.json"), "precious");
  click("Replace");
  EXPECT_EQ(open_input(folder_ / "taken.json").scene.stars.size(), 3);
}

TEST_F(WindowTest, KeepsUnsavedEditsHoweverItEnds) {
  const Scene original = open_input(folder_ / "scene.json").scene;
  start();
  key("o");
  EXPECT_EQ(close(), 0);
  EXPECT_THAT(log(), HasSubstr("unsaved edits are kept"));
  EXPECT_EQ(open_input(folder_ / "scene.json").scene, original);

  start();
  click("Restore them");
  await_rest();
  click(place("Density", {0.8, 0.5}));
  kill(program_->id(), SIGKILL);
  program_->wait();

  start();
  click("Restore them");
  await_rest();
  key("ctrl+s");
  enter("restored");
  const Scene restored = open_input(folder_ / "restored.json").scene;
  EXPECT_EQ(restored.camera.projection, Projection::orthographic);
  EXPECT_GT(restored.density, 5.0);
  EXPECT_TRUE(fs::is_empty(folder_ / "state/volrender/drafts"));
}

}  // namespace
}  // namespace volrender::test
