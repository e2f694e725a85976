// Transfer functions: editing them, choosing them from the data, and importing them.

#include "renderer/scene/presets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include <gmock/gmock.h>

#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/survey.hpp"
#include "tests/scene/errors.hpp"
#include "tests/scene/phantoms.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

using testing::HasSubstr;

constexpr glm::ivec3 dims{20, 20, 20};

double head_in_hounsfield(const glm::dvec3& p) {
  const double r = glm::length(p);
  return (r < 0.7 ? 40 : (r < 0.85 ? 1200 : -1000)) + 10 * std::sin(99 * p.x + 77 * p.y);
}

double opacity_at(const Scene& scene, double value) { return evaluate(scene.transfers[0], value).opacity; }

TEST(Transfer, IsLinearBetweenPointsAndClampedOutside) {
  const Transfer transfer{.points = {{0, {1, 0, 0}, 0.2}, {10, {0, 0, 1}, 0.6}, {10, {0, 1, 0}, 1.0}}};
  EXPECT_EQ(evaluate(transfer, -5).opacity, 0.2);
  EXPECT_EQ(evaluate(transfer, 5), (TransferPoint{5, {0.5, 0, 0.5}, 0.4}));
  EXPECT_EQ(evaluate(transfer, 99).color, glm::dvec3(0, 1, 0));
}

TEST(Transfer, AColorMapKeepsOpacitiesAndTheirSteps) {
  Transfer transfer{.points = {{100, {}, 0.0}, {150, {}, 0.0}, {150, {}, 0.5}, {300, {}, 1.0}}};
  apply_color_map(transfer, color_map("gray"));
  EXPECT_EQ(evaluate(transfer, 149.99).opacity, 0.0);
  EXPECT_EQ(evaluate(transfer, 150), (TransferPoint{150, glm::dvec3(0.25), 0.5}));
}

TEST(Transfer, PerceptualMapsGrowSteadilyLighter) {
  for (const char* name : {"viridis", "magma", "inferno", "plasma"}) {
    double before = -1.0;
    for (const TransferPoint& point : color_map(name).points) {
      const double luma = glm::dot(point.color, {0.2126, 0.7152, 0.0722});
      EXPECT_GT(luma, before) << name;
      before = luma;
    }
  }
}

TEST(FirstPicture, KnowsEachKindOfData) {
  const auto kind = [](const auto& value) { return survey_of(phantom(dims, value), 0).kind; };
  using Place = const glm::dvec3&;
  EXPECT_EQ(kind([](Place) { return 7; }), DataKind::constant);
  EXPECT_EQ(kind([](Place p) { return glm::length(p) < 0.5 ? 255 : 0; }), DataKind::mask);
  EXPECT_EQ(kind([](Place p) { return glm::length(p) > 0.95 ? 0 : (p.x < 0 ? 3 : 7); }), DataKind::labels);
  EXPECT_EQ(kind(head_in_hounsfield), DataKind::ct);
  EXPECT_EQ(kind([](Place p) { return head_in_hounsfield(p) + 1024; }), DataKind::ct);
  EXPECT_EQ(kind([](Place p) { return three_balls(p) - three_balls(-p); }), DataKind::bipolar);
  EXPECT_EQ(kind(three_balls), DataKind::bright);
  EXPECT_EQ(kind([](Place p) { return 255 - three_balls(p); }), DataKind::dark);
}

TEST(FirstPicture, ShowsBoneInACt) {
  const Scene scene = default_scene(phantom(dims, head_in_hounsfield));
  EXPECT_EQ(opacity_at(scene, 60), 0.0);
  EXPECT_GT(opacity_at(scene, 1000), 0.5);
}

TEST(FirstPicture, CutsIntoASolidMrButNotAMask) {
  Volume head = phantom(dims, [](const glm::dvec3& p) { return glm::length(p) < 0.9 ? 100 + 20 * p.x : 1; });
  Volume mask = phantom(dims, [](const glm::dvec3& p) { return glm::length(p) < 0.9 ? 1 : 0; });
  head.anatomical = mask.anatomical = true;
  EXPECT_TRUE(default_scene(head).cutaway);
  EXPECT_TRUE(default_scene(mask).clip_planes.empty());
}

TEST(FirstPicture, FindsOneVoxelBetweenItsSamples) {
  std::vector<std::uint8_t> voxels(std::size_t{100} * 100 * 100);
  voxels.back() = 200;
  const Scene scene = default_scene(make_volume({100, 100, 100}, std::move(voxels)));
  EXPECT_EQ(opacity_at(scene, 0), 0.0);
  EXPECT_GT(opacity_at(scene, 200), 0.5);
}

TEST(FirstPicture, ReadsLittleOfAHugeVolume) {
  Volume volume{.dims = {2048, 2048, 2048}, .type = VoxelType::uint16};
  const std::size_t size = volume.size_bytes();
  auto* bytes = static_cast<std::byte*>(
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  ASSERT_NE(bytes, MAP_FAILED);
  madvise(bytes, size, MADV_NOHUGEPAGE);
  volume.voxels = {bytes, [size](std::byte* start) { munmap(start, size); }};
  bytes[size - 2] = std::byte{200};
  std::vector<unsigned char> pages(size / getpagesize());
  const auto pages_read = [&] {
    EXPECT_EQ(mincore(bytes, size, pages.data()), 0);
    return static_cast<std::size_t>(std::count(pages.begin(), pages.end(), 1));
  };
  if (pages_read() > 1024) GTEST_SKIP() << "This system does not tell which pages were read";
  EXPECT_GT(opacity_at(default_scene(volume), 200), 0.5);
  EXPECT_LT(pages_read(), pages.size() / 16);
}

TEST(FirstPicture, IsTheSameWhicheverWayAnAxisIsStored) {
  const Volume forwards = phantom({80, 44, 44}, three_balls);
  Volume backwards = phantom({80, 44, 44}, [](const glm::dvec3& p) { return three_balls({-p.x, p.y, p.z}); });
  backwards.geometry.origin.x = 79;
  backwards.geometry.axes[0].x = -1;
  EXPECT_TRUE(default_scene(forwards).transfers == default_scene(backwards).transfers);
  EXPECT_TRUE(default_scene(forwards).camera == default_scene(backwards).camera);
}

TEST(FirstPicture, AllNanGetsAMessage) {
  EXPECT_THAT(error_of([] { default_scene(phantom(dims, [](const glm::dvec3&) { return NAN; })); }),
              HasSubstr("NaN"));
}

TEST(FirstPicture, ChangingModeGivesThatModesFirstPictureButKeepsEdits) {
  const Volume volume = phantom(dims, three_balls);
  for (const Mode mode : {Mode::mip, Mode::iso, Mode::nebula}) {
    Scene scene = default_scene(volume);
    set_mode(scene, volume, mode);
    EXPECT_TRUE(scene == default_scene(volume, scene.size, mode));
    set_mode(scene, volume, Mode::composite);
    EXPECT_TRUE(scene == default_scene(volume));
  }
  Scene edited = default_scene(volume);
  edited.transfers[0].points.back().opacity = 0.123;
  set_mode(edited, volume, Mode::mip);
  EXPECT_EQ(edited.transfers[0].points.back().opacity, 0.123);
}

TEST(Presets, AllGiveValidFunctionsForAwkwardVolumes) {
  for (const Volume& volume :
       {phantom({8, 8, 8}, three_balls), make_volume<float>({1, 1, 1}, {0}),
        make_volume<float>({2, 1, 1}, {-3e38F, 3e38F}), make_volume<float>({2, 1, 1}, {-2, -1})}) {
    for (const PresetInfo& preset : presets()) {
      SCOPED_TRACE(preset.name);
      Scene scene = default_scene(volume);
      apply_preset(scene, volume, std::string(preset.name));
      const Transfer& transfer = scene.transfers[0];
      EXPECT_TRUE(transfer.unit_distance > 0 && std::isfinite(transfer.unit_distance));
      EXPECT_GT(highest_opacity(transfer), 0.0);
      for (std::size_t i = 1; i < transfer.points.size(); ++i)
        EXPECT_LE(transfer.points[i - 1].value, transfer.points[i].value);
    }
  }
}

Scene imported(const char* name, const char* text) {
  const TemporaryFolder folder;
  write_file(folder / name, text);
  Scene scene{.transfers = {{.points = {{100, {}, 0.0}, {200, {}, 1.0}}}}};
  apply_preset(scene, {}, folder / name);
  return scene;
}

TEST(Import, ParaViewColorsSpanTheWindowInTheirColorSpace) {
  const auto color_at = [](const char* text, double value) {
    return 255.0 * evaluate(imported("map.JSON", text).transfers[0], value).color;
  };
  // Lightness 50 is grey 119; the others are rows of Moreland's table.
  EXPECT_NEAR(color_at(R"([{"ColorSpace": "Lab", "RGBPoints": [0, 0, 0, 0, 1, 1, 1, 1]}])", 150).g, 119, 1);
  const char* cool_warm =
      R"({"ColorSpace": "Diverging", "RGBPoints": [0, 0.23, 0.299, 0.754, 1, 0.706, 0.016, 0.15]})";
  EXPECT_LT(glm::distance(color_at(cool_warm, 125), {141, 176, 254}), 2.0);
  EXPECT_LT(glm::distance(color_at(cool_warm, 150), {221, 221, 221}), 2.0);
  EXPECT_LT(glm::distance(color_at(R"({"ColorSpace": "HSV", "RGBPoints": [0, 0, 0, 1, 1, 1, 0, 0]})", 150),
                          {0, 255, 0}),
            1.0);
}

TEST(Import, ParaViewOpacitiesKeepTheirValues) {
  const Scene scene = imported(
      "map.json",
      R"([{"RGBPoints": [-500, 1, 0, 0, 500, 0, 0, 1], "Points": [0, 0, 0.5, 0, 400, 0.8, 0.5, 0]}])");
  EXPECT_DOUBLE_EQ(opacity_at(scene, 200), 0.4);
  EXPECT_EQ(evaluate(scene.transfers[0], 0).color, glm::dvec3(0.5, 0, 0.5));
}

TEST(Import, SlicerVolumeProperty) {
  const Scene scene = imported(
      "ct.vp",
      "\xEF\xBB\xBF"
      "1\r\n1\r\n0.9\r\n0.1\r\n0.2\r\n10\r\n4 100 0 300 0.5\r\n6 0 0 5 0 20 1\r\n8 0 1 0 0 400 0 0 1\r\n");
  EXPECT_EQ(evaluate(scene.transfers[0], 200), (TransferPoint{200, {0.5, 0, 0.5}, 0.25}));
  EXPECT_EQ(scene.transfers[0].gradient_opacity, (GradientOpacity{5, 20}));
  EXPECT_EQ(scene.material, (Material{0.1, 0.9, 0.2, 10}));
  EXPECT_EQ(scene.lighting, Lighting::headlight);
  EXPECT_EQ(imported("film.vp", "1 0 1 0 0 1\n4 0 0 9 1\n2 0 1\n4 0 0 0 0").background, glm::dvec4(1));
}

TEST(Import, BadFilesAreNamed) {
  EXPECT_THAT(error_of([] { imported("cut.vp", "1\n1\n1\n0\n0\n1\n1e300 0 0"); }),
              HasSubstr("cut.vp: it is not a whole"));
  EXPECT_THAT(error_of([] { imported("a.json", R"({"RGBPoints": [-1e308, 1, 1, 1]})"); }),
              HasSubstr("beyond"));
  EXPECT_THAT(error_of([] { imported("a.json", R"({"volume": "x"})"); }), HasSubstr("RGBPoints"));
  EXPECT_THAT(error_of([] { imported("a.json", R"({"RGBPoints": [0, 1, 1]})"); }), HasSubstr("incomplete"));
  EXPECT_THAT(error_of([] { imported("a.json", R"({"RGBPoints": [0, 255, 1, 1]})"); }),
              HasSubstr("from 0 to 1"));
}

TEST(Import, RealFiles) {
  const auto folder = outside_data("formats/transfer");
  if (!folder) GTEST_SKIP() << "VOLRENDER_TEST_DATA has no transfer functions";
  Scene scene{.transfers = {{.points = {{0, {}, 0.0}, {1, {}, 1.0}}}}};
  apply_preset(scene, {}, *folder / "paraview_viridis.json");
  EXPECT_LT(scene.transfers[0].points.size(), 32U);
  for (const TransferPoint& point : color_map("viridis").points) {
    EXPECT_LT(glm::distance(evaluate(scene.transfers[0], point.value).color, point.color), 0.015);
  }
  apply_preset(scene, {}, *folder / "slicer_fluoro_01.vp");
  EXPECT_DOUBLE_EQ(opacity_at(scene, 1500), 0.03);
}

}  // namespace
}  // namespace volrender::test
