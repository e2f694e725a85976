#include "renderer/volume/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

namespace volrender {
namespace {

/// One of `parts` equal parts of 0..count starts here.
std::size_t part_start(std::size_t count, std::size_t parts, std::size_t part) {
  return count / parts * part + count % parts * part / parts;
}

/// Visits one offset in each of up to `most` equal parts of 0..count. The place within a part is random, as a
/// fixed stride would keep hitting the same columns. Of a large field only some windows count, since
/// scattered samples would bring all of a mapped file from disk.
template <class Visit>
void for_each_sample(std::size_t count, std::size_t most, Visit visit) {
  std::mt19937_64 random;
  const auto place = [&random](std::size_t total, std::size_t parts, std::size_t part, std::size_t length) {
    const std::size_t start = part_start(total, parts, part);
    return start + random() % (part_start(total, parts, part + 1) - start - length + 1);
  };
  const std::size_t windows = count > std::size_t{1} << 27 ? 32 : 1;
  const std::size_t length = windows > 1 ? std::size_t{1} << 19 : count;
  const std::size_t samples = std::min(length, (most + windows - 1) / windows);
  for (std::size_t window = 0; window < windows; ++window) {
    const std::size_t start = place(count, windows, window, length);
    for (std::size_t sample = 0; sample < samples; ++sample) visit(start + place(length, samples, sample, 1));
  }
}

}  // namespace

Distribution::Distribution(const Field& field, std::size_t most_samples) {
  with_voxel_type(field.type, [&]<class T>(T) {
    const T* stored = reinterpret_cast<const T*>(field.voxels);
    for_each_sample(field.count(), most_samples,
                    [&](std::size_t offset) { values_.push_back(static_cast<double>(stored[offset])); });
  });
  for (double& value : values_) value = field.rescale.apply(value);
  std::erase_if(values_, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values_);
}

double Distribution::percentile(double percent) const {
  if (values_.empty()) return 0.0;
  const auto last = static_cast<double>(values_.size() - 1);
  const double margin = percent > 0.0 && percent < 100.0 && last >= 2.0 ? 1.0 : 0.0;
  const double rank = std::clamp(std::round(percent / 100.0 * last), margin, last - margin);
  return values_[static_cast<std::size_t>(rank)];
}

std::vector<float> Distribution::histogram(int bins, double low, double high) const {
  std::vector<float> fractions(bins);
  for (const double value : values_) {
    if (value < low || value > high) continue;
    const double place = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.0;  // Cannot overflow
    fractions.at(std::min(static_cast<int>(place * bins), bins - 1)) += 1.0F;
  }
  for (float& fraction : fractions) fraction /= static_cast<float>(std::max<std::size_t>(values_.size(), 1));
  return fractions;
}

bool looks_like_labels(const Volume& volume) {
  if (volume.labels) return true;
  const Field field = volume.field();
  const glm::ivec3 dims = field.dims;
  std::set<double> seen;
  bool whole_numbers = true;
  int foreground = 0;
  int flat = 0;
  int steps = 0;
  int unit_steps = 0;
  for_each_sample(field.count(), std::size_t{1} << 14, [&](std::size_t offset) {
    if (!whole_numbers) return;
    const glm::ivec3 index(offset % dims.x, offset / dims.x % dims.y, offset / dims.x / dims.y);
    const double value = field.value(index);
    whole_numbers = value >= 0.0 && value == std::floor(value);
    if (!whole_numbers) return;
    seen.insert(value);
    if (value == 0.0) return;
    const int steps_before = steps;
    for (int axis = 0; axis < 3; ++axis) {
      glm::ivec3 neighbour = index;
      neighbour[axis] = std::min(index[axis] + 1, dims[axis] - 1);
      const double step = std::abs(field.value(neighbour) - value);
      steps += step != 0.0 ? 1 : 0;
      unit_steps += step == 1.0 ? 1 : 0;
    }
    ++foreground;
    flat += steps == steps_before ? 1 : 0;
  });
  // A slow gradient is flat in most places too, but it passes through many values, one at a time.
  const bool gradient = seen.size() > 8 && unit_steps > steps * 3 / 4;
  return whole_numbers && seen.size() > 1 && flat > foreground / 2 && !gradient;
}

}  // namespace volrender
