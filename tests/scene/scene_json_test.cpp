#include "renderer/scene/scene_json.hpp"

#include <gmock/gmock.h>

#include <locale>

#include "renderer/scene/defaults.hpp"
#include "tests/scene/errors.hpp"
#include "tests/scene/phantoms.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const Volume& balls() {
  static const Volume volume = phantom({12, 12, 12}, three_balls);
  return volume;
}

Scene scene_with(const std::string& keys, const Volume& volume = balls()) {
  return complete_scene(
      parse_scene(R"({"volume": "v.nrrd")" + (keys.empty() ? "" : ", " + keys) + "}", "s.json"), volume);
}

Volume with_channels_and_frames() {
  Volume volume = phantom({8, 8, 48}, three_balls);
  volume.dims.z = 8;
  volume.channels = 3;
  volume.frames = 2;
  return volume;
}

Scene nothing_default() {
  return {.volume = "/scans/sub folder/tête.raw",
          .read_options = {glm::ivec3(8, 8, 48), VoxelType::float32, true, 512,
                           glm::dvec3(0.1, 0.2, 1.0 / 3.0), 2},
          .frame = 1,
          .mode = Mode::iso,
          .transfers = {{2,
                         {{-1e-20, {0.1, 0.2, 0.3}, 0.0}, {0.1 + 0.2, {1, 1, 1}, 1.0 / 3.0}},
                         1e-9,
                         GradientOpacity{1, 7}},
                        {0, {{5, {0, 1, 0}, 1.0}}, 1e20}},
          .interpolation = Interpolation::nearest,
          .density = 2.5,
          .iso_value = -3.25,
          .crop = {{0.1, 0.2, 0.3}, {0.7, 0.8, 0.9}},
          .clip_planes = {{{1, 2, 3}, {0, 2, 0}}, {{4, 5, 6}, {1, 1, 1}}},
          .cutaway = true,
          .lighting = Lighting::traced,
          .material = {0.1, 0.2, 0.3, 4.0},
          .stars = {{.position = {1, 2, 3}, .luminosity = 7, .temperature = 3456.7, .radius = 0.5},
                    {.position = {4, 5, 6}, .luminosity = 8, .color = {2, 0.5, 0}}},
          .exposure = 1e-7,
          .brightness = 1.5,
          .dust = {0.002, 0.5, -0.25, 5.0},
          .scattering = Scattering::multiresolution,
          .show_stars = true,
          .samples = 7,
          .camera = {.position = {9, 8, 7},
                     .target = {1, 0, 0},
                     .up = {0, 0, 2},
                     .projection = Projection::orthographic,
                     .height = 12.5},
          .step = 0.3,
          .stop_opacity = 0.9,
          .background = {0.1, 0.2, 0.3, 0.4},
          .size = {269, 101},
          .supersampling = 3,
          .annotations = {true, true, true}};
}

TEST(SceneFile, EveryFieldComesBackExactly) {
  const Scene scene = nothing_default();
  const std::string json = scene_to_json(scene, "/scans");
  EXPECT_THAT(json, HasSubstr("\"volume\": \"sub folder/tête.raw\""));
  EXPECT_TRUE(complete_scene(parse_scene(json, "/scans/s.json"), with_channels_and_frames()) == scene)
      << json;
}

TEST(SceneFile, FirstPictureComesBackExactlyInEveryMode) {
  for (const Mode mode : {Mode::composite, Mode::mip, Mode::minip, Mode::average, Mode::iso, Mode::nebula}) {
    Scene scene = default_scene(balls(), {64, 48}, mode);
    scene.volume = "/v.nrrd";
    EXPECT_TRUE(complete_scene(parse_scene(scene_to_json(scene, "/"), "/s.json"), balls()) == scene);
  }
}

TEST(SceneFile, AnonymousSceneHasNoNames) {
  const std::string json = anonymous_scene_json(nothing_default(), "0123abcd");
  EXPECT_THAT(json, AllOf(Not(HasSubstr("scans")), Not(HasSubstr(".raw"))));
  const SceneDescription description = parse_scene(json, "p.png");
  EXPECT_EQ(description.volume_hash, "0123abcd");
  EXPECT_TRUE(description.volume.empty());
}

TEST(SceneFile, OnlyAVolumeGivesTheFirstPicture) {
  Scene first = default_scene(balls());
  first.volume = "v.nrrd";
  EXPECT_TRUE(scene_with("") == first);
  EXPECT_EQ(first.stars.size(), 8U);
}

TEST(SceneFile, ATransferOrCameraBringsNothingElse) {
  for (const char* keys :
       {R"("transfer": {"points": [[0, 1, 1, 1, 0.1]]})", R"("camera": {"position": [0, -50, 0]})"}) {
    const Scene scene = scene_with(keys);
    EXPECT_EQ(scene.lighting, keys[1] == 't' ? Lighting::none : Lighting::stars);
    EXPECT_EQ(scene.material == Material{}, scene.lighting == Lighting::none);
    EXPECT_TRUE(scene.clip_planes.empty());
    EXPECT_EQ(scene.camera.target, balls().center());
    EXPECT_EQ(scene.stop_opacity, 0.99);
  }
}

TEST(SceneFile, DefaultsFollowTheModeAndLighting) {
  const Scene nebula = scene_with(R"("mode": "nebula", "camera": {"position": [0, -50, 0]})");
  EXPECT_EQ(nebula.lighting, Lighting::stars);
  EXPECT_EQ(nebula.stop_opacity, 1.0);
  EXPECT_TRUE(nebula.show_stars && !nebula.stars.empty());
  EXPECT_TRUE(scene_with(R"("mode": "nebula", "stars": [])").stars.empty());
  EXPECT_EQ(scene_with(R"("lighting": "stars", "camera": {"position": [0, -50, 0]})").stars.size(), 8U);

  const auto exposure_with = [](const std::string& luminosity) {
    return scene_with(R"("stars": [{"position": [90, 0, 0], "luminosity": )" + luminosity + "}]").exposure;
  };
  EXPECT_DOUBLE_EQ(exposure_with("1") / exposure_with("100"), 100.0);
  EXPECT_EQ(scene_with(R"("transfer": {"points": [[10, 1, 1, 1, 0], [30, 1, 1, 1, 0.5]]})").iso_value, 20.0);
}

TEST(SceneFile, UnitDistanceDefaultsToTheSmallestSpacing) {
  Volume volume = balls();
  volume.geometry.axes *= 1e-9;
  EXPECT_DOUBLE_EQ(
      scene_with(R"("transfer": {"points": [[0, 1, 1, 1, 0.1]]})", volume).transfers[0].unit_distance, 1e-9);
}

TEST(SceneFile, TransfersWithoutAChannelTakeThemInOrder) {
  const Scene scene =
      scene_with(R"("transfer": [{"points": [[0, 1, 0, 0, 1]]}, {"points": [[0, 0, 1, 0, 1]]}])",
                 with_channels_and_frames());
  ASSERT_EQ(scene.transfers.size(), 2U);
  EXPECT_EQ(scene.transfers[1].channel, 1);
}

TEST(SceneFile, FaultsAreRefusedByName) {
  const std::pair<const char*, const char*> faults[] = {
      {R"("colour": 1)", "unknown key \"colour\""},
      {R"("camera": {"fovy": 30})", "unknown key \"camera.fovy\""},
      {R"("transfer": {"pionts": []})", "unknown key \"transfer.pionts\""},
      {R"("version": 2, "future": 1)", "update volrender"},
      {R"("mode": "xray")", "mode must be one of composite"},
      {R"("step": 0)", "step must be"},
      {R"("step": "0.5")", "step must be a number"},
      {R"("step": 1, "step": 2)", "\"step\" is given twice"},
      {R"("step": 1e999)", "not valid JSON"},
      {R"("size": [16385, 1])", "size[0] must be from 1 to 16384"},
      {R"("size": [1.5, 1])", "size[0] must be a whole number"},
      {R"("background": [1, 1])", "background must be a list of 4"},
      {R"("dust": {"albedo": 1.1})", "dust.albedo"},
      {R"("dust": {"g": -1})", "dust.g must be above -1"},
      {R"("stars": [{"position": [0, 0, 0], "luminosity": -1}])", "stars[0].luminosity"},
      {R"("stars": [{"luminosity": 1}])", "stars[0].position is missing"},
      {R"("stars": [{"position": [0, 0, 0], "temperature": 5000, "color": [1, 1, 1]}])", "exclude"},
      {R"("transfer": [])", "transfer must have from 1 to 4"},
      {R"("transfer": {"points": []})", "transfer.points must have"},
      {R"("transfer": {"points": [[0, 255, 0, 0, 1]]})", "transfer.points[0] (colour)"},
      {R"("transfer": {"points": [[1, 0, 0, 0, 1], [0, 0, 0, 0, 1]]})", "rising order"},
      {R"("transfer": {"points": [[1, 0, 0, 0, 1]], "unit_distance": 0})", "unit_distance must be above 0"},
      {R"("transfer": {"points": [[1, 0, 0, 0, 1]], "channel": 1})", "channels are 0 to 0"},
      {R"("frame": 1)", "frames are 0 to 0"},
      {R"("camera": {"fov": 30, "height": 2})", "exclude"},
      {R"("camera": {"position": [1, 1, 1], "target": [1, 1, 1]})", "must differ"},
      {R"("camera": {"position": [0, 0, 1], "target": [0, 0, 0], "up": [0, 0, 1]})", "camera.up"},
      {R"("clip_planes": [{"point": [0, 0, 0], "normal": [0, 0, 0]}])", "clip_planes[0].normal"},
      {R"("view": "front")", "no view \"front\""},
      {R"("preset": "bones")", "no preset \"bones\""},
      {R"("step": 1,)", "line 1"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(error_of([&] { scene_with(fault.first); }),
                AllOf(StartsWith("s.json: "), HasSubstr(fault.second), Not(HasSubstr("\n"))));
  }
  EXPECT_THAT(error_of([] { parse_scene("{}", "s.json"); }), HasSubstr("\"volume\" is missing"));
  EXPECT_THAT(error_of([] { parse_scene("[]", "s.json"); }), HasSubstr("must be an object"));
  EXPECT_THAT(error_of([] { parse_scene(std::string(1000000, '['), "s.json"); }), HasSubstr("nested"));
}

TEST(SceneFile, OrdinaryVariationsChangeNothing) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const TemporaryFolder folder;
  write_file(folder / "s.json",
             "\xEF\xBB\xBF{\r\n  // A comment\r\n  \"volume\": \"v.nrrd\",\r\n  \"step\": 0.25\r\n}\r\n");
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  const Scene scene = complete_scene(load_scene(folder / "s.json"), balls());
  const std::string saved = scene_to_json(scene, folder.path());
  std::locale::global(before);
  EXPECT_EQ(scene.volume, folder / "v.nrrd");
  EXPECT_THAT(saved, HasSubstr("\"step\": 0.25,"));

  write_file(folder / "wide.json", std::string("\xFF\xFE{\0}\0", 6));
  EXPECT_THAT(error_of([&] { load_scene(folder / "wide.json"); }), HasSubstr("UTF-16"));
}

TEST(SceneEdit, ChangesOneSetting) {
  Scene scene = default_scene(balls());
  Scene expected = scene;
  expected.material.specular = 0.3;
  expected.stars[1].luminosity = 20;
  expected.transfers[0].unit_distance = 4;
  expected.interpolation = Interpolation::nearest;
  for (const char* edit : {"material.specular=0.3", "stars.1.luminosity=20", "transfer.unit_distance=4",
                           "interpolation=nearest"}) {
    edit_scene(scene, balls(), edit);
  }
  EXPECT_TRUE(scene == expected);
  for (const char* edit :
       {"step", "step=-1", "steps=1", "stars.99999999999.radius=1", "volume=x", "step.x=1", "=1"}) {
    EXPECT_THAT(error_of([&] { edit_scene(scene, balls(), edit); }), StartsWith(edit));
  }
  EXPECT_TRUE(scene == expected);
}

}  // namespace
}  // namespace volrender::test
