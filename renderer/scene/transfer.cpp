#include "renderer/scene/transfer.hpp"

#include <algorithm>
#include <set>

#include <glm/common.hpp>

namespace volrender {
namespace {

using PointIterator = std::vector<TransferPoint>::const_iterator;

TransferPoint on_segment(const Transfer& transfer, PointIterator end, double value) {
  if (transfer.points.empty()) return {.value = value};
  const TransferPoint& from = end == transfer.points.begin() ? *end : *(end - 1);
  const TransferPoint& to = end == transfer.points.end() ? from : *end;
  const double t = to.value > from.value ? (value - from.value) / (to.value - from.value) : 0.0;
  return {value, glm::clamp(glm::mix(from.color, to.color, t), 0.0, 1.0),
          std::clamp(glm::mix(from.opacity, to.opacity, t), 0.0, 1.0)};
}

/// Differs from evaluate() only where two points share a value and make a step.
TransferPoint evaluate_from_below(const Transfer& transfer, double value) {
  const auto is_below = [value](const TransferPoint& point) { return point.value < value; };
  return on_segment(transfer, std::partition_point(transfer.points.begin(), transfer.points.end(), is_below),
                    value);
}

/// Joins two functions at each value where either has a point.
template <class Join>
std::vector<TransferPoint> merge(const Transfer& a, const Transfer& b, const Join& join) {
  std::set<double> values;
  for (const TransferPoint& point : a.points) values.insert(point.value);
  for (const TransferPoint& point : b.points) values.insert(point.value);
  std::vector<TransferPoint> points;
  for (const double value : values) {
    points.push_back(join(evaluate_from_below(a, value), evaluate_from_below(b, value)));
    const TransferPoint above = join(evaluate(a, value), evaluate(b, value));
    if (above != points.back()) points.push_back(above);
  }
  return points;
}

}  // namespace

TransferPoint evaluate(const Transfer& transfer, double value) {
  const auto is_reached = [value](const TransferPoint& point) { return point.value <= value; };
  return on_segment(transfer,
                    std::partition_point(transfer.points.begin(), transfer.points.end(), is_reached), value);
}

ValueRange window_of(const Transfer& transfer) {
  if (transfer.points.empty()) return {};
  return {transfer.points.front().value, transfer.points.back().value};
}

void set_window(Transfer& transfer, const ValueRange& window) {
  const ValueRange old = window_of(transfer);
  for (TransferPoint& point : transfer.points) {
    const double fraction = old.width() > 0.0 ? (point.value - old.low) / old.width() : 0.5;
    point.value = fraction < 1.0 ? std::min(window.at(fraction), window.high) : window.high;
  }
}

Transfer combine(const Transfer& colors, const Transfer& opacities) {
  Transfer result = opacities;
  result.points = merge(colors, opacities, [](const TransferPoint& a, const TransferPoint& b) {
    return TransferPoint{a.value, a.color, b.opacity};
  });
  return result;
}

Transfer blend(const Transfer& from, const Transfer& to, double t) {
  const auto mix = [t](const TransferPoint& a, const TransferPoint& b) {
    return TransferPoint{glm::mix(a.value, b.value, t), glm::mix(a.color, b.color, t),
                         glm::mix(a.opacity, b.opacity, t)};
  };
  Transfer result = from;
  result.unit_distance = glm::mix(from.unit_distance, to.unit_distance, t);
  if (from.points.size() == to.points.size()) {
    std::transform(from.points.begin(), from.points.end(), to.points.begin(), result.points.begin(), mix);
  } else {
    result.points = merge(from, to, mix);
  }
  if (from.gradient_opacity && to.gradient_opacity) {
    result.gradient_opacity = {glm::mix(from.gradient_opacity->low, to.gradient_opacity->low, t),
                               glm::mix(from.gradient_opacity->high, to.gradient_opacity->high, t)};
  }
  return result;
}

double highest_opacity(const Transfer& transfer) {
  double highest = 0.0;
  for (const TransferPoint& point : transfer.points) highest = std::max(highest, point.opacity);
  return highest;
}

double surface_value(const Transfer& transfer) {
  const double half = 0.5 * highest_opacity(transfer);
  for (std::size_t i = 1; i < transfer.points.size(); ++i) {
    const TransferPoint& from = transfer.points[i - 1];
    const TransferPoint& to = transfer.points[i];
    if ((from.opacity < half) != (to.opacity < half)) {
      return glm::mix(from.value, to.value, (half - from.opacity) / (to.opacity - from.opacity));
    }
  }
  return window_of(transfer).at(0.5);
}

}  // namespace volrender
