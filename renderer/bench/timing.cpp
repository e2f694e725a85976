#include "renderer/bench/timing.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

namespace volrender {
namespace {

constexpr int fewest_rounds = 2;
constexpr int fewest_steady_rounds = 8;
constexpr int most_rounds = 50;  // Unless the time was asked for
constexpr double steady_share = 0.005;

/// The 97.5th percentile of Student's t.
double student_t(std::size_t degrees) {
  constexpr std::array table{12.706, 4.303, 3.182, 2.776, 2.571};
  if (degrees <= table.size()) return table[degrees - 1];
  const double x = 1.0 / static_cast<double>(degrees);
  return 1.960 + x * (2.372 + x * (2.822 + x * 2.556));  // Fisher's expansion
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool is_steady(const std::vector<std::vector<double>>& rounds) {
  const Timing timing = summarize(rounds);
  return timing.interval_ms <= steady_share * timing.mean_ms;
}

}  // namespace

Timing summarize(std::span<const std::vector<double>> rounds) {
  const auto count = static_cast<double>(rounds.size());
  std::vector<double> frames;
  std::vector<double> view_means(rounds.front().size());
  for (const std::vector<double>& round : rounds) {
    frames.insert(frames.end(), round.begin(), round.end());
    for (std::size_t view = 0; view < round.size(); ++view) view_means[view] += round[view] / count;
  }
  std::ranges::sort(frames);

  const double mean = mean_of(frames);
  double squares = 0.0;
  for (const std::vector<double>& round : rounds) squares += std::pow(mean_of(round) - mean, 2);
  return {.mean_ms = mean,
          .interval_ms = student_t(rounds.size() - 1) * std::sqrt(squares / (count - 1.0) / count),
          .median_ms = quantile(frames, 0.5),
          .p95_ms = quantile(frames, 0.95),
          .worst_view_ms = std::ranges::max(view_means),
          .best_round_ms = mean_of(*std::ranges::min_element(rounds, {}, mean_of)),
          .rounds = static_cast<int>(rounds.size())};
}

std::vector<Timing> measure(std::span<const Contender> contenders, const Budget& budget) {
  const auto warm_up_start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; seconds_since(warm_up_start) < budget.warm_up_seconds; ++i) {
    contenders[i % contenders.size()]();
  }

  std::vector<std::vector<std::vector<double>>> rounds(contenders.size());
  std::vector<std::size_t> order(contenders.size());
  std::iota(order.begin(), order.end(), 0);
  std::minstd_rand random;
  const auto start = std::chrono::steady_clock::now();
  for (int done = 1;; ++done) {
    std::shuffle(order.begin(), order.end(), random);
    for (const std::size_t i : order) rounds[i].push_back(contenders[i]());
    if (done < fewest_rounds) continue;
    if (seconds_since(start) * (done + 1) / done > budget.seconds) break;
    if (!budget.stop_when_steady || done < fewest_steady_rounds) continue;
    if (done == most_rounds || std::ranges::all_of(rounds, is_steady)) break;
  }

  std::vector<Timing> timings(rounds.size());
  std::ranges::transform(rounds, timings.begin(), [](const auto& own) { return summarize(own); });
  return timings;
}

bool is_slower(const Timing& a, const Timing& b, double margin) {
  return a.mean_ms - b.mean_ms > std::max(a.interval_ms + b.interval_ms, margin * b.mean_ms);
}

}  // namespace volrender
