#include "renderer/bench/report.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "renderer/bench/regression.hpp"
#include "tests/scene/errors.hpp"
#include "tests/support/files.hpp"

namespace volrender {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Report report_about(const std::string& scene) {
  const auto row = [](const char* label, double mean_ms) {
    return Row{{"label", "variant", label},
               {"mean_ms", "ms", mean_ms},
               {"interval_ms", "", 0.5},
               {"registers", "registers", {}}};
  };
  return {.title = "Title",
          .facts = {{"scene", "Scene", scene}},
          .tables = {{"results", "Variants", {row("slow", 123.456), row("quick", 0.012345)}, Chart::bars}},
          .recommendation = "Be quick."};
}

VariantResult result(const Variant& variant, double mean_ms, const Variant& drawn_by = {}) {
  return {{variant},
          variant.style == Style::automatic ? drawn_by : variant,
          {.mean_ms = mean_ms, .interval_ms = 0.001}};
}

TEST(Report, TextAlignsItsColumnsAndLeavesOutEmptyOnes) {
  EXPECT_EQ(to_text(report_about("head")),
            "Scene           head\n\nVariants\n\n"
            "variant      ms\n"
            "slow        123\n"
            "quick    0.0123\n\nBe quick.\n");
}

TEST(Report, UsersTextStaysText) {
  const std::string name = "=1+1,\"<b>\"";
  EXPECT_THAT(to_csv(report_about(name)),
              testing::StartsWith("table,label,mean_ms,interval_ms,registers,scene\n"
                                  "results,slow,123.456,0.5,,\"'=1+1,\"\"<b>\"\"\"\n"));
  EXPECT_THAT(to_html(report_about(name)), AllOf(HasSubstr("&#60;b&#62;"), Not(HasSubstr("<b>"))));
  EXPECT_EQ(nlohmann::json::parse(to_json(report_about(name)))["scene"], name);
  EXPECT_TRUE(nlohmann::json::accept(to_json(report_about("Latin-1 \xe9"))));
}

TEST(Report, ThePageNeedsNothingElse) {
  EXPECT_THAT(to_html(report_about("head")),
              AllOf(HasSubstr("<svg"), Not(testing::ContainsRegex("<script|src=|href=|nan"))));
}

TEST(Recommendation, NamesTheWinnerItsTiesAndTheOptions) {
  const Variant macro{Style::macro, 8};
  std::vector results{result({}, 1.5, {Style::rolled}), result(macro, 1.0), result({Style::pragma, 8}, 1.01),
                      result({Style::rolled}, 1.5), result({Style::baseline}, 10.0)};
  EXPECT_THAT(recommend(results),
              AllOf(HasSubstr("Fastest: macro x8"), HasSubstr("ties with pragma x8."),
                    HasSubstr("1.50 times as fast as rolled"), HasSubstr("10.0 times as fast as baseline"),
                    HasSubstr("--variant macro --unroll 8, or run --tune")));
  results[0] = result({}, 0.99, macro);
  EXPECT_THAT(recommend(results), AllOf(HasSubstr("Fastest: macro x8"), HasSubstr("Keep the default")));
  results[3] = result({Style::rolled}, 1.01);
  EXPECT_THAT(recommend(results), HasSubstr("Unrolling gains nothing"));
}

TEST(SavedRun, Version1StillOpens) {
  const SavedRun run = read_saved_run(test::project_path("tests/bench/run_version_1.json"));
  EXPECT_EQ(run.backend, "cpu");
  EXPECT_EQ(run.size, glm::ivec2(64, 48));
  EXPECT_EQ(run.frames, 2);
  ASSERT_EQ(run.results.size(), 1);
  EXPECT_EQ(run.results[0].variant, "macro");
  EXPECT_EQ(run.results[0].unroll, 4);
}

TEST(SavedRun, OtherFilesAreRefusedByName) {
  const test::TemporaryFolder folder;
  const auto error_for = [&](std::string_view text) {
    test::write_file(folder / "run.json", text);
    return test::error_of([&] { read_saved_run(folder / "run.json"); });
  };
  for (const char* text : {"", "[]", "{}", "Back end  cpu", R"({"backend": 1})"}) {
    EXPECT_THAT(error_for(text), HasSubstr("run.json: not a saved benchmark")) << text;
  }
  EXPECT_THAT(error_for(R"({"version": 2})"), HasSubstr("a later release"));
  EXPECT_THAT(test::error_of([&] { read_saved_run(folder / "none.json"); }), HasSubstr("cannot read"));
}

TEST(Regression, IsWhatExceedsBothTheMarginAndTheNoise) {
  const auto keeps_pace = [](const char* backend, double saved_interval_ms, double now_ms) {
    const SavedRun saved{.backend = backend,
                         .results = {{"macro", 2, {.mean_ms = 0.1}}, {"macro", 4, {1.0, saved_interval_ms}}}};
    Report report;
    return report_changes(report, saved, std::vector{result({Style::macro, 4}, now_ms)});
  };
  EXPECT_TRUE(keeps_pace("cuda", 0.0, 0.5));
  EXPECT_TRUE(keeps_pace("cuda", 0.0, 1.04));
  EXPECT_FALSE(keeps_pace("cuda", 0.0, 1.06));
  EXPECT_TRUE(keeps_pace("cuda", 0.1, 1.06));
  EXPECT_TRUE(keeps_pace("cpu", 0.0, 1.2));
  EXPECT_FALSE(keeps_pace("cpu", 0.0, 1.3));
}

}  // namespace
}  // namespace volrender
