#include <gmock/gmock.h>

#include <random>

#include "renderer/output/annotations.hpp"
#include "renderer/output/canvas.hpp"
#include "renderer/output/compare.hpp"
#include "renderer/output/movie.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/output/png.hpp"
#include "renderer/scene/defaults.hpp"
#include "tests/scene/phantoms.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

Picture plain_picture(const glm::ivec2& size, std::uint8_t value) {
  Picture picture{size, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y, value)};
  for (std::size_t i = 3; i < picture.rgba.size(); i += 4) picture.rgba[i] = 255;
  return picture;
}

TEST(Png, KeepsEveryByteAndItsScene) {
  const TemporaryFolder folder;
  std::mt19937 random;
  for (const glm::ivec2 size : {glm::ivec2(1, 1), glm::ivec2(269, 101), glm::ivec2(16384, 17)}) {
    Picture noise;
    noise.resize(size);
    for (std::uint8_t& byte : noise.rgba) byte = random();
    write_picture(noise, folder / "a.png", "{}");
    EXPECT_TRUE(read_picture(folder / "a.png").rgba == noise.rgba);
    EXPECT_EQ(scene_in_png(folder / "a.png"), "{}");
  }
}

TEST(Compare, Needs45Decibels) {
  const Picture grey = plain_picture({100, 100}, 100);
  EXPECT_NEAR(compare(grey, plain_picture({100, 100}, 101)).psnr_db, 48.13, 0.01);
  EXPECT_TRUE(compare(grey, plain_picture({100, 100}, 101)).matches());
  EXPECT_FALSE(compare(grey, plain_picture({100, 100}, 102)).matches());
}

TEST(Compare, AllowsOnePixelInAThousandToBeFarOff) {
  const Picture grey = plain_picture({100, 100}, 100);
  Picture spotted = grey;
  for (int x = 0; x < 10; ++x) spotted.pixel(x, 0)[1] = 117;
  spotted.pixel(10, 0)[1] = 116;
  EXPECT_TRUE(compare(grey, spotted).matches());
  spotted.pixel(10, 0)[1] = 117;
  EXPECT_FALSE(compare(grey, spotted).matches());
}

TEST(Compare, SeesAlphaButNotTheColorOfClearPixels) {
  const Picture clear_red{{1, 1}, {255, 0, 0, 0}};
  EXPECT_TRUE(compare(clear_red, {{1, 1}, {0, 0, 0, 0}}).matches());
  EXPECT_FALSE(compare(clear_red, {{1, 1}, {0, 0, 0, 255}}).matches());
}

TEST(Export, BandsJoinIntoTheWholePicture) {
  const TemporaryFolder folder;
  const auto volume = std::make_shared<const Volume>(phantom({16, 16, 16}, three_balls));
  Scene scene = default_scene(*volume, {90, 70});
  scene.supersampling = 2;
  scene.annotations = {true, true, true};
  Renderer renderer;
  for (const std::string name : {"a.png", "a.jpg", "a.hdr"}) {
    export_picture(renderer, volume, scene, folder / name);
    const Picture whole = read_picture(folder / name);
    export_picture(renderer, volume, scene, folder / name, {.band_rays = 3000});
    EXPECT_GT(compare(read_picture(folder / name), whole).psnr_db, 55.0) << name;
  }
}

TEST(Export, CancellingLeavesNoFile) {
  const TemporaryFolder folder;
  const auto volume = std::make_shared<const Volume>(phantom({8, 8, 8}, three_balls));
  Renderer renderer;
  const ExportOptions cancelled{.progress = [](double) { throw std::runtime_error("cancelled"); },
                                .band_rays = 64};
  EXPECT_THROW(
      export_picture(renderer, volume, default_scene(*volume, {16, 16}), folder / "a.png", cancelled),
      std::runtime_error);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Names, NumbersGoWhereThePatternAsks) {
  EXPECT_EQ(numbered_path("50%d/a.png", 12), "50%d/a_0012.png");
  EXPECT_EQ(numbered_path("a###b.png", 12), "a012b.png");
  EXPECT_EQ(numbered_path("a%05d.jpg", 12), "a00012.jpg");
  EXPECT_EQ(numbered_path("50%s.png", 12), "50%s_0012.png");
  EXPECT_EQ(plain_name("scans/head.nii.gz"), "head");
  EXPECT_EQ(plain_name("cells.ome.tif"), "cells");
}

TEST(Annotations, BytesThatAreNotUtf8DoNotPassForOtherLetters) {
  EXPECT_THAT(code_points("5 µm"), testing::ElementsAre('5', ' ', 0xb5, 'm'));
  EXPECT_THAT(code_points("\xb5m"), testing::ElementsAre(0xfffd, 'm'));
}

TEST(Annotations, TheScaleBarHasTheLengthThatItStates) {
  // A quarter of the picture is 30 units wide, so the bar is 20 units, or 160 pixels.
  const Scene scene{.camera = {.projection = Projection::orthographic, .height = 100},
                    .size = {960, 800},
                    .annotations = {.scale_bar = true}};
  Picture picture = plain_picture(scene.size, 0);
  blend_overlays(draw_annotations(scene, {}), picture);
  int longest = 0;
  for (int y = 0; y < 800; ++y) {
    int white = 0;
    for (int x = 0; x < 960; ++x) white += picture.pixel(x, y)[0] > 127 ? 1 : 0;
    longest = std::max(longest, white);
  }
  EXPECT_EQ(longest, 160);
}

}  // namespace
}  // namespace volrender::test
