// The generator, its recipes, and what a scene says about dust.

#include <algorithm>
#include <cmath>

#include <gmock/gmock.h>

#include "renderer/scene/dust.hpp"
#include "renderer/scene/exposure.hpp"
#include "renderer/scene/stars.hpp"
#include "renderer/volume/hash.hpp"
#include "renderer/volume/statistics.hpp"
#include "tests/nebula/benchmarks.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

Volume generated(const std::string& recipe) {
  const TemporaryFolder folder;
  write_file(folder / "cloud.dust", recipe);
  return load_volume(folder / "cloud.dust");
}

TEST(DustRecipe, GivesTheSameCloudForTheSameSeed) {
  const Volume cloud = generated(R"({"seed": 3, "size": 24})");
  EXPECT_EQ(cloud.dims, glm::ivec3(24));
  EXPECT_NEAR(cloud.radius(), std::sqrt(3.0), 1e-9);
  EXPECT_EQ(content_hash(cloud),
            content_hash(generated("\xEF\xBB\xBF{\"size\": 24, // Small\r\n\"seed\": 3}\r\n")));
  EXPECT_NE(content_hash(cloud), content_hash(generated(R"({"seed": 4, "size": 24})")));
}

TEST(DustRecipe, Version1KeepsItsCloud) {
  const Volume cloud = generated(R"({"version": 1, "seed": 3, "size": 24, "cavities": [[0.2, 0, 0, 0.3]]})");
  EXPECT_NEAR(statistics_of(cloud).mean, 0.54743, 1e-4);
  EXPECT_NEAR(cloud.field().value({8, 12, 14}), 1.248, 1e-2);
}

TEST(DustRecipe, ClearsCavitiesAndTheFacesOfTheCube) {
  const Volume solid = generated(R"({"size": 33, "contrast": 0})");
  const Volume hollow = generated(R"({"size": 33, "contrast": 0, "cavities": [[0, 0, 0, 0.4]]})");
  EXPECT_LT(hollow.field().value({16, 16, 16}), 0.1 * solid.field().value({16, 16, 16}));
  EXPECT_GT(statistics_of(hollow).max, 1.5 * statistics_of(solid).max);
  for (int i = 0; i < 33 * 33; ++i) ASSERT_EQ(solid.field().value({0, i % 33, i / 33}), 0.0);
}

TEST(DustRecipe, NamesWhatIsWrong) {
  const std::pair<const char*, const char*> faults[] = {{"", "JSON"},
                                                        {"[]", "object"},
                                                        {R"({"sead": 1})", "sead"},
                                                        {R"({"size": 5000})", "size"},
                                                        {R"({"seed": 1.5})", "seed"},
                                                        {R"({"contrast": "high"})", "contrast"},
                                                        {R"({"version": 2})", "version"},
                                                        {R"({"cavities": [[0, 0, 0]]})", "cavities"},
                                                        {R"({"cavities": [[0, 0, 0, 0]]})", "radius"}};
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { generated(fault.first); }, testing::ThrowsMessage<Error>(HasSubstr(fault.second)));
  }
}

TEST(DustNote, CountsTheVoxelsThatCannotBeDust) {
  const Volume volume = make_volume<float>({5, 1, 1}, {1.0f, -2.0f, NAN, 0.0f, -0.5f});
  EXPECT_THAT(dust_note(volume, {.mode = Mode::nebula}), Optional(HasSubstr("3 of 5 voxels")));
  EXPECT_EQ(dust_note(volume, {}), std::nullopt);
  EXPECT_EQ(dust_note(make_volume<float>({2, 1, 1}, {1.0f, 0.0f}), {.mode = Mode::nebula}), std::nullopt);
}

TEST(DustExposure, ShowsThinAndThickDustAndFarStarsAlike) {
  Renderer renderer({.backend = Backend::cpu});
  for (const double depth : {1e-4, 1.0, 3.0}) {
    for (const double distance : {0.0, 100.0}) {
      Problem sphere = solved_by(dust_sphere(depth), Method::traced, 8);
      sphere.scene.stars = {{.position = {distance, 0.0, 0.0}, .luminosity = 1e26}};
      std::vector<glm::vec4> pixels = linear_frame(renderer, sphere.volume, sphere.scene);
      std::ranges::sort(pixels, {}, [](const glm::vec4& pixel) { return pixel.y; });
      const double shown = pixels[pixels.size() * 9 / 10].y * default_exposure(sphere.scene, *sphere.volume);
      EXPECT_GT(shown, 0.1) << depth << " " << distance;
      EXPECT_LT(shown, 1.5) << depth << " " << distance;
    }
  }
}

}  // namespace
}  // namespace volrender::test
