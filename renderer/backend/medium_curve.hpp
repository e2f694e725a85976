#pragma once

// A scene's transfer function, dust or isosurface as colour and extinction by level.

#include <vector>

#include "renderer/scene/transfer.hpp"

namespace volrender {

struct MediumKnot {
  double level = 0.0;
  glm::dvec4 medium{0.0};  ///< Colour, and extinction in halvings per step
};

struct MediumCurve {
  ValueRange values;  ///< At levels 0 and 1
  /// Joined by straight lines, in strictly rising order from level 0 to level 1. Constant beyond those.
  std::vector<MediumKnot> knots;

  glm::dvec4 at(double level) const;
  double densest() const;
  bool is_clear_between(double low_level, double high_level) const;
  double level_of(double value) const { return (value - values.low) / values.width(); }
};

/// The function within `data`, the range of the voxels. Opacity is that of a path of `unit_steps` steps.
MediumCurve transfer_curve(const Transfer& transfer, const ValueRange& data, double unit_steps,
                           double density);

/// Extinction in proportion to positive values.
MediumCurve dust_curve(const ValueRange& data, double halvings_per_step_and_value);

/// Opaque on one side of `value`, which is level 0. It is what casts an isosurface's shadows.
MediumCurve solid_curve(double value, const ValueRange& data, bool solid_above);

}  // namespace volrender
