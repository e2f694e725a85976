#include "renderer/bench/bench.hpp"

#include <cstdlib>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/comparison.hpp"
#include "renderer/bench/tuning.hpp"
#include "renderer/scene/defaults.hpp"
#include "tests/scene/errors.hpp"
#include "tests/scene/phantoms.hpp"
#include "tests/support/files.hpp"

namespace volrender {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Bench : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    renderer.emplace(RendererOptions{GetParam() == Backend::cpu ? Backend::cpu : Backend::automatic});
    if (renderer->device().backend != GetParam()) GTEST_SKIP() << renderer->device().why_not_cuda;
  }

  json run() {
    std::ostringstream out, log;
    kept_pace = run_bench(*renderer, volume, scene, options, out, log);
    return json::parse(out.str());
  }

  bool on_gpu() const { return GetParam() == Backend::cuda; }

  const test::TemporaryFolder folder;
  std::optional<Renderer> renderer;
  const std::shared_ptr<const Volume> volume =
      std::make_shared<Volume>(test::phantom({16, 16, 16}, test::three_balls));
  Scene scene = default_scene(*volume, {48, 32});
  BenchOptions options{.bench = true, .size_given = true, .frames = 2, .seconds = 0.0, .json = true};
  bool kept_pace = false;
};

TEST_P(Bench, TimesEveryVariant) {
  const json report = run();
  EXPECT_EQ(report["backend"], on_gpu() ? "cuda" : "cpu");
  EXPECT_EQ(report["device"], renderer->device().name);
  EXPECT_EQ(report["size"], json({48, 32}));
  EXPECT_EQ(report["frames"], 2);
  EXPECT_THAT(report["recommendation"].get<std::string>(), HasSubstr("Fastest: "));
  EXPECT_EQ(report.contains("code"), on_gpu());
  ASSERT_EQ(report["results"].size(), all_variants().size());
  std::map<std::string, json> rows;
  for (const json& row : report["results"]) {
    rows[row["label"]] = row;
    EXPECT_GT(row["mean_ms"], 0.0);
    EXPECT_GE(row["p95_ms"], row["median_ms"]);
    EXPECT_GE(row["fetches_per_frame"], row["samples_per_frame"]);
    EXPECT_EQ(row["registers"].is_number(), on_gpu());
  }
  EXPECT_EQ(rows["macro x8"]["variant"], "macro");
  EXPECT_EQ(rows["macro x8"]["unroll"], 8);
  EXPECT_EQ(rows["rolled"]["speedup_over_rolled"], 1.0);
  EXPECT_EQ(rows["baseline"]["max_pixel_difference"], 0);
  EXPECT_GT(rows["back-to-front"]["samples_per_frame"], rows["baseline"]["samples_per_frame"]);
}

TEST_P(Bench, AStyleOrAFactorNarrowsTheField) {
  options.style = Style::function;
  EXPECT_EQ(run()["results"].size(), std::size(unroll_factors));
  options.unroll = 4;
  EXPECT_EQ(run()["results"].size(), 1);
}

TEST_P(Bench, OtherModesHaveAutoAndBaseline) {
  set_mode(scene, *volume, Mode::mip);
  options.sweeps = {Sweep::unroll, Sweep::stars};
  const json report = run();
  EXPECT_EQ(report["results"].size(), 2);
  EXPECT_THAT(report["notes"].dump(), HasSubstr("Star count was not swept"));
}

TEST_P(Bench, ShrinksOnlyAPictureWhoseSizeWasNotGiven) {
  scene.size = {4000, 2000};
  options.size_given = false;
  EXPECT_EQ(run()["size"], json({32, 16}));
}

TEST_P(Bench, TheLeadersOfASmallRaceMeetAgainAtALargerSize) {
  const auto result = [](const Variant& variant, double mean_ms) {
    return VariantResult{{variant, {variant}}, variant, {.mean_ms = mean_ms}};
  };
  const std::vector results{result({}, 3e6), result({Style::pragma, 2}, 2e6), result({Style::macro, 4}, 1e6),
                            result({Style::rolled}, 4e6), result({Style::baseline}, 5e6)};
  const Orbit orbit{*renderer, volume, scene, 1};
  Report report;
  report_final(report, orbit, results, {40, 27}, 1e6);
  EXPECT_TRUE(report.tables.empty());
  report_final(report, orbit, results, {12, 8}, 1e6);
  const json rows = json::parse(to_json(report)).at("final");
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[1]["label"], "macro x4");
  EXPECT_EQ(rows[1]["at"], json({48, 32}));
  EXPECT_LT(rows[1]["mean_ms"], 1e6);
  EXPECT_THAT(report.recommendation, HasSubstr("at 48x32"));
}

TEST_P(Bench, TheCameraGoesRoundInEqualSteps) {
  const auto picture = [&](int view, int views) {
    const Orbit orbit{*renderer, volume, scene, views};
    orbit.draw({}, view);
    return orbit.last_picture();
  };
  EXPECT_EQ(picture(1, 4), picture(2, 8));
  EXPECT_NE(picture(1, 4), picture(1, 8));
}

TEST_P(Bench, SweepsFillThePageWithCharts) {
  options.sweeps = {Sweep::unroll, Sweep::stars, Sweep::block, Sweep::size};
  options.report = folder / "report.html";
  const json report = run();
  EXPECT_EQ(report["unroll_sweep"].size(), 4 * 5);
  EXPECT_EQ(report["stars_sweep"].back()["at"], 16);
  EXPECT_EQ(report["size_sweep"].back()["at"], json({96, 64}));
  EXPECT_EQ(report.contains("block_sweep"), on_gpu());
  EXPECT_THAT(test::read_file(options.report), HasSubstr("<h2>Star count</h2>\n<svg"));
}

TEST_P(Bench, FailsAgainstAFasterRun) {
  options.style = Style::rolled;
  json saved = run();
  options.against = folder / "saved.json";
  const auto verdict_against = [&](double mean_ms) {
    saved["results"][0].update({{"mean_ms", mean_ms}, {"interval_ms", 0.0}});
    test::write_file(options.against, saved.dump());
    return run()["changes"][0]["verdict"];
  };
  EXPECT_EQ(verdict_against(1e9), "faster");
  EXPECT_TRUE(kept_pace);
  EXPECT_EQ(verdict_against(1e-9), "slower");
  EXPECT_FALSE(kept_pace);

  options.frames = 3;
  EXPECT_THAT(test::error_of([&] { run(); }), HasSubstr("that run had --frames 2"));
}

TEST_P(Bench, AutoUsesWhatTuningKept) {
  options.bench = false;
  options.tune = true;
  EXPECT_THAT(run()["tuning"].dump(), HasSubstr("\"chosen\":true"));
  EXPECT_THAT(test::read_file(folder / "volrender/tuning.json"), HasSubstr(tuning_key(scene)));

  Tuning(renderer->device()).remember(scene, {{Style::function, 2}});
  options.tune = false;
  options.style = Style::automatic;
  EXPECT_EQ(run()["results"][0]["drawn_by"], "function x2");
}

INSTANTIATE_TEST_SUITE_P(On, Bench, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return test.param == Backend::cpu ? "cpu" : "cuda"; });

}  // namespace
}  // namespace volrender
