#pragma once

#include <functional>
#include <span>
#include <vector>

namespace volrender {

/// Of one contender, over all rounds. A round has one time for each view.
struct Timing {
  double mean_ms = 0.0;
  double interval_ms = 0.0;  ///< Half the width of the mean's 95% confidence interval
  double median_ms = 0.0;
  double p95_ms = 0.0;
  double worst_view_ms = 0.0;  ///< The largest of the views' means
  double best_round_ms = 0.0;  ///< The smallest of the rounds' means
  int rounds = 0;
};

/// Does one round and returns its times in milliseconds.
using Contender = std::function<std::vector<double>()>;

struct Budget {
  double seconds = 1.0;
  double warm_up_seconds = 0.0;  ///< Untimed rounds fill this first
  bool stop_when_steady = true;
};

/// Views differ by design, so the interval comes from the spread of the rounds' means. Needs two rounds.
Timing summarize(std::span<const std::vector<double>> rounds);

/// Lets the contenders take turns, in a new order each round, so that drift in clocks and load falls on all
/// alike. There are at least two rounds, whatever the budget.
std::vector<Timing> measure(std::span<const Contender> contenders, const Budget& budget);

/// Copies of one kernel differ by about this share of their time, by where they lie in memory.
inline constexpr double tie_margin = 0.02;

/// Whether `a` takes longer than `b` by more than `margin` of `b`, and their intervals do not overlap. That
/// is stricter than 95%, at which one of twenty equal variants would be called slower.
bool is_slower(const Timing& a, const Timing& b, double margin = tie_margin);

}  // namespace volrender
