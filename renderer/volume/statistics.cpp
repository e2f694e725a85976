#include "renderer/volume/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace volrender {
namespace {

struct Totals {
  double min = std::numeric_limits<double>::infinity();
  double max = -std::numeric_limits<double>::infinity();
  double sum = 0.0;
  std::size_t finite_count = 0;
  std::size_t nan_count = 0;
};

Totals merge(const Totals& a, const Totals& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max), a.sum + b.sum, a.finite_count + b.finite_count,
          a.nan_count + b.nan_count};
}

template <class T>
Totals total(const T* values, std::size_t count) {
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();
  std::conditional_t<sizeof(T) <= 2, std::int64_t, double> sum = 0;  // An integer sum vectorises
  std::size_t nan_count = 0;
  std::size_t finite_count = count;
  for (std::size_t i = 0; i < count; ++i) {
    const T value = values[i];
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(value)) {
        nan_count += std::isnan(value) ? 1 : 0;
        --finite_count;
        continue;
      }
    }
    low = std::min(low, value);
    high = std::max(high, value);
    sum += value;
  }
  return {static_cast<double>(low), static_cast<double>(high), static_cast<double>(sum), finite_count,
          nan_count};
}

Statistics measure(const Field& first, std::size_t count) {
  const Totals totals = with_voxel_type(first.type, [&]<class T>(T) {
    const T* values = reinterpret_cast<const T*>(first.voxels);
    return tbb::parallel_deterministic_reduce(
        tbb::blocked_range<std::size_t>(0, count, 1 << 20), Totals{},
        [&](const auto& range, const Totals& before) {
          return merge(before, total(values + range.begin(), range.size()));
        },
        merge);
  });
  if (totals.finite_count == 0) return {.nan_count = totals.nan_count};
  const double a = first.rescale.apply(totals.min);
  const double b = first.rescale.apply(totals.max);
  const double mean = first.rescale.apply(totals.sum / static_cast<double>(totals.finite_count));
  return {std::min(a, b), std::max(a, b), mean, totals.finite_count, totals.nan_count};
}

}  // namespace

Statistics statistics_of(const Field& field) { return measure(field, field.count()); }

Statistics statistics_of(const Volume& volume) { return measure(volume.field(), volume.value_count()); }

}  // namespace volrender
