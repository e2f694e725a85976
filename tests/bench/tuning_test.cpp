#include "renderer/bench/tuning.hpp"

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace volrender {
namespace {

class TuningFile : public testing::Test {
 protected:
  TuningFile() { Tuning(card, file).remember(scene, {winner, glm::ivec2(16, 4)}); }

  Variant auto_on(const DeviceInfo& device, const Scene& drawn) const {
    return Tuning(device, file).apply(drawn, {}).variant;
  }

  const test::TemporaryFolder folder;
  const std::filesystem::path file = folder / "new/tuning.json";
  const DeviceInfo card{Backend::cuda, "Card", "13.0"};
  const Scene scene{.transfers = {{}}};
  const Variant winner{Style::macro, 8};
};

TEST_F(TuningFile, ReplacesOnlyWhatWasLeftOpen) {
  const Tuning tuning(card, file);
  EXPECT_EQ(tuning.apply(scene, {}).variant, winner);
  EXPECT_EQ(tuning.apply(scene, {}).block, glm::ivec2(16, 4));
  EXPECT_EQ(tuning.apply(scene, {.block = glm::ivec2(8, 8)}).block, glm::ivec2(8, 8));
  EXPECT_EQ(tuning.apply(scene, {.variant = {Style::rolled}}).variant, Variant{Style::rolled});
}

TEST_F(TuningFile, KeepsDevicesAndKindsOfSceneApart) {
  const DeviceInfo other{Backend::cuda, "Other card", "13.0"};
  Scene lit = scene;
  lit.lighting = Lighting::headlight;
  EXPECT_EQ(auto_on(other, scene), Variant{});
  EXPECT_EQ(auto_on({Backend::cuda, "Card", "14.0"}, scene), Variant{});
  EXPECT_EQ(auto_on(card, lit), Variant{});

  Tuning(other, file).remember(scene, {{Style::rolled}});
  Tuning(card, file).remember(lit, {{Style::compiler}});
  EXPECT_EQ(auto_on(card, scene), winner);
  EXPECT_EQ(auto_on(card, lit), Variant{Style::compiler});
  EXPECT_EQ(auto_on(other, scene), Variant{Style::rolled});
}

TEST_F(TuningFile, IsIgnoredWhenDamagedAndMendedByTheNextTuning) {
  const std::string good = test::read_file(file);
  const auto with = [&](const std::string& from, const char* to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  for (const std::string& bad : {std::string(), std::string("[1]"), good.substr(0, good.size() / 2),
                                 with("macro", "baseline"), with("\"unroll\": 8", "\"unroll\": 3"),
                                 with("16", "4096"), with("\"version\": 1", "\"version\": 2")}) {
    test::write_file(file, bad);
    EXPECT_EQ(auto_on(card, scene), Variant{}) << bad;
    Tuning(card, file).remember(scene, {winner});
    EXPECT_EQ(auto_on(card, scene), winner) << bad;
  }
}

}  // namespace
}  // namespace volrender
