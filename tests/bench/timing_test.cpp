#include "renderer/bench/timing.hpp"

#include <algorithm>
#include <set>

#include <gtest/gtest.h>

#include "renderer/bench/report.hpp"

namespace volrender {
namespace {

using Rounds = std::vector<std::vector<double>>;

TEST(Timing, SummarisesFramesAndRounds) {
  const Timing timing = summarize(Rounds{{1, 3}, {2, 4}, {3, 11}});
  EXPECT_DOUBLE_EQ(timing.mean_ms, 4.0);
  EXPECT_DOUBLE_EQ(timing.median_ms, 3.0);
  EXPECT_DOUBLE_EQ(timing.p95_ms, 9.25);
  EXPECT_DOUBLE_EQ(timing.worst_view_ms, 6.0);
  EXPECT_DOUBLE_EQ(timing.best_round_ms, 2.0);
  EXPECT_NEAR(timing.interval_ms, 6.572, 0.002);  // Means 2, 3 and 7, and t = 4.303
  EXPECT_EQ(timing.rounds, 3);
}

TEST(Timing, ViewsThatDifferAreNotNoise) { EXPECT_EQ(summarize(Rounds{{1, 9}, {1, 9}}).interval_ms, 0.0); }

TEST(Timing, LongRunsUseStudentsT) {
  Rounds rounds(5, {1.0});
  rounds.resize(10, {3.0});
  EXPECT_NEAR(summarize(rounds).interval_ms, 2.262 / 3.0, 0.001);
}

TEST(Timing, ContendersTakeTurnsInChangingOrderUntilSteady) {
  std::vector<int> calls;
  std::vector<Contender> contenders;
  for (const int i : {0, 1, 2}) {
    contenders.emplace_back([&calls, i] {
      calls.push_back(i);
      return std::vector{1.0 + i};
    });
  }
  const std::vector<Timing> timings = measure(contenders, {.seconds = 1e6});
  EXPECT_EQ(timings[2].mean_ms, 3.0);
  ASSERT_EQ(calls.size(), 3 * 8);
  std::set<int> starters;
  for (auto round = calls.begin(); round != calls.end(); round += 3) {
    EXPECT_EQ(std::set(round, round + 3).size(), 3);
    starters.insert(*round);
  }
  EXPECT_GT(starters.size(), 1);
}

TEST(Timing, NoiseEarnsMoreRoundsAndNoTimeStillEarnsTwo) {
  const Contender noisy = [calls = 0]() mutable { return std::vector{1.0 + ++calls % 2}; };
  EXPECT_EQ(measure({&noisy, 1}, {.seconds = 1e6}).front().rounds, 50);
  EXPECT_EQ(measure({&noisy, 1}, {.seconds = 0.0}).front().rounds, 2);
}

TEST(Timing, ATieIsCalledATie) {
  const Timing best{.mean_ms = 1.0, .interval_ms = 0.001};
  EXPECT_EQ(standing(best, best), "fastest");
  EXPECT_EQ(standing({.mean_ms = 1.01}, best), "tie");
  EXPECT_EQ(standing({.mean_ms = 1.2, .interval_ms = 0.3}, best), "tie");
  EXPECT_EQ(standing({.mean_ms = 1.2, .interval_ms = 0.1}, best), "20% slower");
  EXPECT_EQ(standing({.mean_ms = 3.0}, best), "3.0x as long");
}

}  // namespace
}  // namespace volrender
