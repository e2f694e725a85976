#pragma once

#include <cstddef>
#include <vector>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// How a field's finite, rescaled values are spread. It looks at every voxel of a small field and at a fixed,
/// even sample of a large one, so it takes milliseconds but can miss rare values: statistics_of has the
/// range.
class Distribution {
 public:
  explicit Distribution(const Field& field, std::size_t most_samples = std::size_t{1} << 16);

  /// The sampled values in rising order; none if the field has no finite value.
  const std::vector<double>& values() const { return values_; }

  /// The sampled value that `percent` (0 to 100) of the others do not exceed, or 0 if there is none. Short of
  /// 0 and 100 it is never the single lowest or highest sample, so one wild voxel cannot disturb it.
  double percentile(double percent) const;

  /// The fraction of the values that falls in each of `bins` equal parts of low..high, both ends included.
  std::vector<float> histogram(int bins, double low, double high) const;

 private:
  std::vector<double> values_;
};

/// Whether the file says that the values are labels, or they are whole numbers in flat regions with sharp
/// borders. Masks and synthetic blocks count as labels.
bool looks_like_labels(const Volume& volume);

}  // namespace volrender
