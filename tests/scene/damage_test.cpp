// Seeded damage to scenes and presets: each gives either one line of error or a scene that can be saved and
// opened again. GoogleTest's --gtest_shuffle and --gtest_repeat try other seeds.

#include <random>

#include <gmock/gmock.h>

#include "renderer/scene/defaults.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/volume/error.hpp"
#include "tests/scene/phantoms.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

/// Replaces a number or, more rarely, any few bytes.
std::string damaged(std::string text, std::mt19937& random) {
  const char* const pieces[] = {"0",    "-1", "1",  "0.5", "1e308", "-1e308", "1e-320", "1e30", "2147483648",
                                "null", "[]", "{}", "\"",  "\xff",  ",",      "",       "true", "\"a\\nb\""};
  for (unsigned edits = 1 + random() % 2; edits > 0; --edits) {
    std::size_t start = random() % text.size();
    std::size_t end = start + random() % 4;
    if (const std::size_t digit = text.find_first_of("0123456789", start);
        digit != std::string::npos && random() % 4 > 0) {
      start = text.find_last_not_of("0123456789.-", digit) + 1;
      end = text.find_first_not_of("0123456789.e-", digit);
    }
    text.replace(start, end - start, pieces[random() % std::size(pieces)]);
  }
  return text;
}

void expect_error_or_sound_scene(const std::string& sample,
                                 const std::function<Scene(const std::string&, const Volume&)>& open) {
  const Volume volume = phantom({4, 4, 4}, three_balls);
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1);
  int opened = 0;
  for (int i = 0; i < 200; ++i) {
    const std::string text = damaged(sample, random);
    SCOPED_TRACE(text);
    Scene scene;
    try {
      scene = open(text, volume);
    } catch (const Error& error) {
      ASSERT_THAT(error.what(), testing::Not(testing::HasSubstr("\n")));
      continue;
    }
    ++opened;
    ASSERT_NO_THROW(complete_scene(parse_scene(anonymous_scene_json(scene, "0"), "a.png"), volume));
  }
  EXPECT_GT(opened, 5);
}

void expect_error_or_sound_preset(const std::string& name, const std::string& sample) {
  const TemporaryFolder folder;
  expect_error_or_sound_scene(sample, [&](const std::string& text, const Volume& volume) {
    write_file(folder / name, text);
    Scene scene = default_scene(volume);
    apply_preset(scene, volume, folder / name);
    return scene;
  });
}

TEST(Damage, ToAScene) {
  expect_error_or_sound_scene(
      R"({"volume": "v", "frame": 0, "size": [64, 48], "step": 0.5, "preset": "viridis",
          "transfer": [{"channel": 0, "unit_distance": 2, "points": [[0, 0, 0, 0, 0], [9, 1, 1, 1, 1]]}],
          "stars": [{"position": [9, 0, 0], "luminosity": 5, "temperature": 4000}],
          "clip_planes": [{"point": [1, 1, 1], "normal": [0, 0, 1]}], "crop": {"high": [1, 1, 0.5]},
          "camera": {"position": [0, -9, 0], "target": [1, 1, 1], "up": [0, 0, 1], "fov": 30}})",
      [](const std::string& text, const Volume& volume) {
        return complete_scene(parse_scene(text, "s.json"), volume);
      });
}

TEST(Damage, ToAParaViewMap) {
  for (const std::string space : {"Diverging", "HSV", "Lab"}) {
    expect_error_or_sound_preset("a.json", R"([{"ColorSpace": ")" + space + R"(",
        "RGBPoints": [0, 0.2, 0.3, 0.7, 1, 0.7, 0, 0.1], "Points": [0, 0, 0.5, 0, 1, 1, 0.5, 0]}])");
  }
}

TEST(Damage, ToASlicerProperty) {
  expect_error_or_sound_preset("a.vp",
                               "1\n1\n0.9\n0.1\n0.2\n10\n4 1 0 30 0.5\n6 0 0 5 0 20 1\n8 0 1 0 0 40 0 0 1\n");
}

}  // namespace
}  // namespace volrender::test
