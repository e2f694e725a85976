#pragma once

// Evenly spaced samples of a medium curve, and whether they will do.

#include <vector>

#include "renderer/backend/medium_curve.hpp"

namespace volrender {

struct TableFit {
  std::vector<glm::dvec4> nodes;  ///< From level 0 to level 1. Extinction is negative before a ramp's foot.
  bool accurate = true;           ///< If not, the curve has features narrower than any table's entries
};

/// The smallest table that follows the curve. `longest_path` is in steps.
TableFit fit_table(const MediumCurve& curve, double longest_path);

/// Whether point samples would show as bands where the level changes by `levels_per_step`.
bool shows_bands(const MediumCurve& curve, double levels_per_step);

}  // namespace volrender
