#pragma once

#include <cstdint>

#include <glm/mat3x3.hpp>
#include <glm/vec4.hpp>

#include "kernels/texture.hpp"

namespace volrender {

// Kernels know a voxel's value as a *level*: 0 and 1 are the ends of the range over which the transfer
// function changes. Extinction is in halvings of the light per step, so that transmittance is one exp2.

/// level = (texel - zero) * scale. Unlike a multiply-add, this gives exactly 0 for voxels at level 0.
struct ToLevel {
  float zero = 0.0f;
  float scale = 1.0f;
};

/// Colour and extinction over 1 / entry_count of the levels, as a line: at_zero + level * slope.
struct alignas(16) TableEntry {
  glm::vec4 at_zero;
  glm::vec4 slope;
};

/// A transfer function at evenly spaced levels. Fast, but it rounds off corners that fall inside an entry.
/// Negative extinction counts as none, which keeps the corners at the foot of a ramp exact.
struct TransferTable {
  const TableEntry* entries = nullptr;  ///< entry_count + 1 of them; the last is for level 1
  int entry_count = 0;
  Texture texture;  ///< The same function as a float4 row, for the baseline
};

struct alignas(16) Knot {
  glm::vec4 medium;    ///< Colour and extinction
  glm::vec4 integral;  ///< Of colour times extinction, and of extinction, over all lower levels
};

/// A transfer function as a polyline with knots where it needs them: exact, and it can be integrated.
/// The first knot lies below level 0 and the last above level 1.
struct TransferCurve {
  static constexpr int bin_count = 1024;

  const float* levels = nullptr;
  const Knot* knots = nullptr;
  const int* first_knots = nullptr;  ///< For each bin of levels, a knot that is not above it
};

/// One channel of the volume with its transfer function.
struct Channel {
  Texture values;
  ToLevel to_level;
  /// Optional gradients in march space, in xyz. In snorm16x4, w holds the value, so that one fetch gives
  /// both.
  Texture gradients;
  ToLevel packed_to_level;                 ///< For that w; otherwise the same as `to_level`
  float gradient_scale = 1.0f;             ///< From `gradients` to levels per step
  glm::mat3 difference_to_gradient{1.0f};  ///< From central differences of `values` to levels per step

  float steepest_difference = 1.0f;  ///< In texels

  TransferTable table;
  TransferCurve curve;
  /// Whether point samples of the table would miss or band features, so that steps integrate the curve.
  bool sharp = false;
  /// Whether it is clear up to the texel of level 0 and dense soon after, so that few fine steps show.
  bool has_surfaces = false;

  /// Extinction is multiplied by saturate(|gradient| * scale + offset), unless the scale is 0.
  float gradient_opacity_scale = 0.0f;
  float gradient_opacity_offset = 1.0f;
  float surface_gradient = 1.0f;  ///< At which star light treats a sample as half surface, half cloud
};

inline constexpr int most_channels = 4;

}  // namespace volrender
