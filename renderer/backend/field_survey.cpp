#include "renderer/backend/field_survey.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace volrender {
namespace {

template <class T>
StoredRange range_of_row(const T* values, int count) {
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();
  for (int i = 0; i < count; ++i) {
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(values[i])) continue;
    }
    low = std::min(low, values[i]);
    high = std::max(high, values[i]);
  }
  return low > high ? StoredRange{} : StoredRange{static_cast<double>(low), static_cast<double>(high)};
}

}  // namespace

StoredRange merge(const StoredRange& a, const StoredRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

StoredRange range_of(const Field& field, const VoxelBox& box) {
  const glm::ivec3 size = box.size();
  return with_voxel_type(field.type, [&]<class T>(T) {
    const auto add_rows = [&](const tbb::blocked_range<int>& rows, StoredRange range) {
      for (int row = rows.begin(); row != rows.end(); ++row) {
        range = merge(range, range_of_row(row_of<T>(field, box, row % size.y, row / size.y), size.x));
      }
      return range;
    };
    return tbb::parallel_reduce(tbb::blocked_range<int>(0, size.y * size.z, 64), StoredRange{}, add_rows,
                                merge);
  });
}

std::vector<Probe> probes_of(const Field& field, const VoxelBox& box, const Geometry& geometry) {
  constexpr int count = 4096;
  // Multiples of these fill a cube more evenly than random points do.
  constexpr glm::dvec3 irrationals{0.8191725134, 0.6710436067, 0.5497004779};
  Field stored = field;
  stored.rescale = {};
  const glm::dvec3 per_spacing = geometry.smallest_spacing() / geometry.spacing();

  std::vector<Probe> probes;
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 fraction = glm::fract(0.5 + irrationals * static_cast<double>(i));
    const glm::ivec3 first = box.low + glm::ivec3(fraction * glm::dvec3(box.size() - 1));
    double values[8];
    Probe probe;
    for (int corner = 0; corner < 8; ++corner) {
      const double value =
          stored.value(glm::min(first + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2), box.high - 1));
      values[corner] = value;
      probe.range = merge(probe.range, {value, value});
      for (int axis = 0; axis < 3; ++axis) {
        if ((corner >> axis & 1) == 0) continue;
        probe.slope = std::max(probe.slope, std::abs(value - values[corner ^ 1 << axis]) * per_spacing[axis]);
      }
    }
    if (probe.slope > 0.0 && std::isfinite(probe.slope)) probes.push_back(probe);
  }
  return probes;
}

}  // namespace volrender
