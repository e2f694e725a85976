#include "renderer/backend/medium_curve.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/common.hpp>

namespace volrender {
namespace {

/// Knots are this far apart at least, which floats still tell apart. It is also the width of a jump.
constexpr double least_gap = 1e-6;
constexpr double opaque_halvings = 24.0;

bool look_alike(const TransferPoint& a, const TransferPoint& b) {
  return a.opacity == b.opacity && (a.opacity == 0.0 || a.color == b.color);
}

/// A range that ends at `value` and is narrow, but wide enough for a float.
ValueRange sliver_below(double value, const ValueRange& data) {
  const double spread = data.width() > 0.0 ? data.width() : 1.0;
  const double size = value != 0.0 ? std::min(spread, std::abs(value)) : std::min(spread, 1.0);
  return {std::nextafter(value - least_gap * size, -HUGE_VAL), value};
}

/// Outside this range either the function is constant or there are no voxels. It may have no width.
ValueRange changing_range(const std::vector<TransferPoint>& points, const ValueRange& data) {
  std::size_t first = 0, last = points.size() - 1;
  while (first < last && look_alike(points[first], points[first + 1])) ++first;
  while (first < last && look_alike(points[last], points[last - 1])) --last;
  const ValueRange range{std::clamp(points[first].value, data.low, data.high),
                         std::clamp(points[last].value, data.low, data.high)};
  if (range.width() <= 0.0) return range;
  // A jump takes place just below its value.
  const bool starts_with_jump = points[first].value == range.low && points[first + 1].value == range.low;
  return {range.low - (starts_with_jump ? least_gap * range.width() : 0.0), range.high};
}

/// Opacity is linear between a transfer function's points, but extinction is not.
class Subdivision {
 public:
  Subdivision(double unit_steps, double density) : unit_steps_(unit_steps), density_(density) {}

  /// Adds the knots after `from`, up to `to`. Their `medium.w` is an opacity.
  void add(const MediumKnot& from, const MediumKnot& to, std::vector<MediumKnot>& knots,
           int depth = 0) const {
    constexpr int deepest = 10;
    constexpr double tolerance = 2e-4;
    const MediumKnot middle{0.5 * (from.level + to.level), 0.5 * (from.medium + to.medium)};
    const double exact = extinction(middle.medium.w);
    const double error = 0.5 * (extinction(from.medium.w) + extinction(to.medium.w)) - exact;
    // Integrals of colour times extinction take the colour at a piece's middle.
    const glm::dvec4 change = glm::abs(to.medium - from.medium);
    const double skew = std::max({change.x, change.y, change.z}) * change.w / 12.0;
    const bool bends = error > tolerance * exact * (1 + depth) || skew > 5.0 * tolerance * middle.medium.w;
    if (bends && depth < deepest && to.level - from.level > 4.0 * least_gap) {
      add(from, middle, knots, depth + 1);
      add(middle, to, knots, depth + 1);
    } else {
      knots.push_back(with_extinction(to));
    }
  }

  MediumKnot with_extinction(const MediumKnot& knot) const {
    return {knot.level, {glm::dvec3(knot.medium), extinction(knot.medium.w)}};
  }

 private:
  double extinction(double opacity) const {
    // An opacity of 1 stops light within a step, however long the unit distance is.
    const double opaque = opaque_halvings * std::max(1.0, 1.0 / unit_steps_);
    const double halvings = -std::log1p(-opacity) / std::numbers::ln2 / unit_steps_;
    return std::min(std::min(halvings, opaque) * density_, 1e12);
  }

  double unit_steps_;
  double density_;
};

}  // namespace

glm::dvec4 MediumCurve::at(double level) const {
  const double inside = std::clamp(level, 0.0, 1.0);
  const auto above =
      std::ranges::upper_bound(knots.begin() + 1, knots.end() - 1, inside, {}, &MediumKnot::level);
  const MediumKnot& below = above[-1];
  return glm::mix(below.medium, above->medium, (inside - below.level) / (above->level - below.level));
}

double MediumCurve::densest() const {
  return std::ranges::max(knots, {}, [](const MediumKnot& knot) { return knot.medium.w; }).medium.w;
}

bool MediumCurve::is_clear_between(double low_level, double high_level) const {
  const auto shows = [&](const MediumKnot& knot) {
    return knot.level > low_level && knot.level < high_level && knot.medium.w > 0.0;
  };
  return at(low_level).w <= 0.0 && at(high_level).w <= 0.0 && std::ranges::none_of(knots, shows);
}

MediumCurve transfer_curve(const Transfer& transfer, const ValueRange& data, double unit_steps,
                           double density) {
  const ValueRange range = changing_range(transfer.points, data);
  const bool wide = range.width() > 0.0;
  MediumCurve curve{.values = wide ? range : sliver_below(range.high, data)};
  const auto corner = [](double level, const TransferPoint& point) {
    return MediumKnot{level, {point.color, point.opacity}};
  };
  // From the top down, so that of two points with one value the first moves below it.
  std::vector<MediumKnot> corners{corner(1.0, evaluate(transfer, curve.values.high))};
  for (auto point = transfer.points.rbegin(); wide && point != transfer.points.rend(); ++point) {
    const double level = curve.level_of(point->value);
    const double spaced = std::min(level, corners.back().level - least_gap);
    const bool repeats = level == 1.0 && corner(level, *point).medium == corners.back().medium;
    if (level <= 1.0 && spaced >= 0.5 * least_gap && !repeats) corners.push_back(corner(spaced, *point));
  }
  corners.push_back(corner(0.0, evaluate(transfer, curve.values.low)));

  const Subdivision subdivision(unit_steps, density);
  curve.knots.push_back(subdivision.with_extinction(corners.back()));
  for (std::size_t i = corners.size() - 1; i > 0; --i)
    subdivision.add(corners[i], corners[i - 1], curve.knots);
  return curve;
}

MediumCurve dust_curve(const ValueRange& data, double halvings_per_step_and_value) {
  const double top = data.high > 0.0 ? data.high : 1.0;
  return {{0.0, top},
          {{0.0, {1.0, 1.0, 1.0, 0.0}}, {1.0, {1.0, 1.0, 1.0, halvings_per_step_and_value * top}}}};
}

MediumCurve solid_curve(double value, const ValueRange& data, bool solid_above) {
  const double side = solid_above ? value - data.low : data.high - value;
  const double width = std::max(1e-3 * side, sliver_below(value, data).width());
  const glm::dvec4 clear{1.0, 1.0, 1.0, 0.0}, solid{1.0, 1.0, 1.0, opaque_halvings};
  return {{value, value + width}, {{0.0, solid_above ? clear : solid}, {1.0, solid_above ? solid : clear}}};
}

}  // namespace volrender
