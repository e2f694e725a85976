#include "renderer/backend/transfer_table.hpp"

#include <algorithm>
#include <cmath>

#include <glm/common.hpp>

namespace volrender {
namespace {

constexpr int most_entries = 512;

class Table {
 public:
  Table(const MediumCurve& curve, int entry_count) : curve_(curve), count_(entry_count) {}

  /// Where a ramp leaves zero inside an entry, the node on the empty side continues the ramp below zero.
  /// A chord would put a haze into values that should be empty.
  glm::dvec4 node(int index) const {
    const double level = 1.0 * index / count_;
    glm::dvec4 medium = curve_.at(level);
    if (medium.w > 0.0) return medium;
    for (const int side : {-1, 1}) {
      const double next_level = 1.0 * (index + side) / count_;
      const double next = curve_.at(next_level).w;
      if (next <= 0.0) continue;
      const double foot = last_empty(level, next_level);
      medium.w = std::min(medium.w, -next * (foot - level) / (next_level - foot));
    }
    return medium;
  }

  /// Both are straight between the curve's knots, so the error is largest at one of those.
  bool follows_curve(double tolerance, double faint) const {
    return std::ranges::all_of(curve_.knots, [&](const MediumKnot& knot) {
      const int index = std::min(static_cast<int>(knot.level * count_), count_ - 1);
      glm::dvec4 found = glm::mix(node(index), node(index + 1), knot.level * count_ - index);
      found.w = std::max(found.w, 0.0);
      const glm::dvec4 error = glm::abs(found - knot.medium);
      // Beyond a few halvings a step is opaque, whatever the exact figure.
      const double extinction_error = error.w * std::exp2(-std::min(found.w, knot.medium.w));
      const double visible = std::max(knot.medium.w, curve_.at((index + 0.5) / count_).w);
      return extinction_error <= tolerance * (knot.medium.w + faint) &&
             std::max({error.x, error.y, error.z}) * visible <= tolerance * (visible + faint);
    });
  }

 private:
  /// The last knot without extinction on the way from `from`, which has none, to `to`.
  double last_empty(double from, double to) const {
    double found = from;
    const auto first = std::ranges::upper_bound(curve_.knots, std::min(from, to), {}, &MediumKnot::level);
    for (auto knot = first; knot != curve_.knots.end() && knot->level < std::max(from, to); ++knot) {
      if (knot->medium.w == 0.0 && std::abs(knot->level - from) > std::abs(found - from)) found = knot->level;
    }
    return found;
  }

  const MediumCurve& curve_;
  int count_;
};

/// The pixel of a ray along which the level runs evenly through the whole curve, with a lead-in and a
/// lead-out. Each sample stands for `length` steps; they start `phase` of that before the curve does.
glm::dvec4 crossing(const MediumCurve& curve, double levels_per_step, double length, double phase) {
  constexpr double lead_steps = 8.0;
  const double steps = 1.0 / levels_per_step;
  glm::dvec3 color{0.0};
  double transmittance = 1.0;
  const auto absorb = [&](double from, double to) {
    const glm::dvec4 medium = curve.at(0.5 * (from + to) * levels_per_step);
    const double after = transmittance * std::exp2(-medium.w * (to - from));
    color += glm::dvec3(medium) * (transmittance - after);
    transmittance = after;
  };
  const int count = static_cast<int>(steps / length + phase) + 1;
  absorb(-lead_steps, -phase * length);
  for (int i = 0; i < count; ++i) absorb((i - phase) * length, (i + 1 - phase) * length);
  absorb((count - phase) * length, steps + lead_steps);
  return {color, transmittance};
}

}  // namespace

TableFit fit_table(const MediumCurve& curve, double longest_path) {
  constexpr double wanted = 0.002, tolerated = 0.015;
  const double faint = std::min(0.02 * curve.densest(), 1.0 / longest_path);
  // Trying every small size finds one that puts the usual round-numbered corners on nodes.
  int count = 1;
  while (count < most_entries && !Table(curve, count).follows_curve(wanted, faint)) {
    count = count < 128 ? count + 1 : count + 64;
  }
  const Table table(curve, count);
  TableFit fit{.accurate = count < most_entries || table.follows_curve(tolerated, faint)};
  for (int i = 0; i <= count; ++i) fit.nodes.push_back(table.node(i));
  return fit;
}

bool shows_bands(const MediumCurve& curve, double levels_per_step) {
  constexpr int phases = 8;
  constexpr double visible_spread = 0.01;
  constexpr double slowest = 1.0 / 256.0;  // Keeps the trial short; slower changes band even less
  const double rate = std::clamp(levels_per_step, slowest, 1e6);
  glm::dvec4 pixels[phases], mean{0.0}, squares{0.0};
  for (int i = 0; i < phases; ++i) {
    pixels[i] = crossing(curve, rate, 1.0, (i + 0.5) / phases);
    mean += pixels[i] / double{phases};
  }
  for (const glm::dvec4& pixel : pixels) squares += (pixel - mean) * (pixel - mean) / double{phases};
  // Bias matters too: every phase can step over a very thin shell.
  const glm::dvec4 fine = crossing(curve, rate, std::min(1.0 / (most_entries * rate), 1.0), 0.0);
  const glm::dvec4 error = squares + (mean - fine) * (mean - fine);
  return std::sqrt(std::max({error.x, error.y, error.z, error.w})) > visible_spread;
}

}  // namespace volrender
