#pragma once

#include <vector>

#include "renderer/scene/transfer.hpp"

namespace volrender {

/// What a channel's values look like, which decides how it is first shown.
enum class DataKind {
  empty,     ///< No finite value
  constant,  ///< One value
  mask,      ///< Two values
  labels,    ///< Regions of constant whole numbers
  ct,        ///< Hounsfield units, perhaps stored with an offset
  anatomy,   ///< Another scan of a body, such as MR
  bipolar,   ///< Spreads to both sides of zero
  bright,    ///< Bright things on a dark ground
  dark,      ///< Dark things on a bright ground
};

struct SurveySample {
  glm::ivec3 index;
  double value;
};

/// One channel, judged from a lattice of its voxels over all time frames. Where that finds almost nothing but
/// one value, up to 512 MiB is searched for others.
struct Survey {
  DataKind kind = DataKind::constant;
  std::vector<SurveySample> samples;  ///< Finite, without wild outliers, in order of value
  glm::ivec3 lattice{1};   ///< Cells along each axis; each has one sample, or a few if they are rare
  ValueRange range;        ///< Of nearly all values
  double threshold = 0.0;  ///< Parts the dark values from the bright
  double water = 0.0;      ///< The value of 0 Hounsfield units

  /// The value that `fraction` of the samples lie below.
  double quantile(double fraction) const;
  /// The same among the samples above the threshold.
  double bright_quantile(double fraction) const;
  /// Of the samples, those within the range.
  double share_in(const ValueRange& values) const;
};

Survey survey_of(const Volume& volume, int channel);

}  // namespace volrender
