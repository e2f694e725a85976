#pragma once

#include "renderer/scene/scene.hpp"

namespace volrender {

/// No transfer point lies further from zero, so that the difference of two is finite.
inline constexpr double largest_transfer_value = 1e300;

struct ValueRange {
  double low = 0.0;
  double high = 1.0;

  double width() const { return high - low; }
  double at(double fraction) const { return low + fraction * width(); }
};

/// The colour and opacity at `value`, as a point that could be inserted without changing the function.
TransferPoint evaluate(const Transfer& transfer, double value);

/// From the first point's value to the last's.
ValueRange window_of(const Transfer& transfer);

/// Shifts and stretches the points so that they span `window`.
void set_window(Transfer& transfer, const ValueRange& window);

/// The colours of `colors` with the opacities and other settings of `opacities`.
Transfer combine(const Transfer& colors, const Transfer& opacities);

/// A function on the way from `from` (t = 0) to `to` (t = 1). With as many points in each, the points move;
/// otherwise one function fades into the other.
Transfer blend(const Transfer& from, const Transfer& to, double t);

double highest_opacity(const Transfer& transfer);

/// The lowest value at which the opacity crosses half of its highest.
double surface_value(const Transfer& transfer);

}  // namespace volrender
