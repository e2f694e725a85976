#include "renderer/scene/survey.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <tbb/parallel_for.h>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include "renderer/volume/distribution.hpp"

namespace volrender {
namespace {

constexpr int lattice_side = 40;

using Samples = std::vector<SurveySample>;

/// The frames take turns by row, so that a time series is judged as a whole.
Field field_for_row(const Volume& volume, int channel, const glm::ivec3& index) {
  return volume.field(channel, (index.y * 7 + index.z * 13) % volume.frames);
}

/// The voxel in the middle of a cell. The second half mirrors the first, so that the direction in which a
/// file stores an axis does not change the samples.
int middle_of(int cell, int cells, int voxels) {
  if (cell > cells - 1 - cell) return voxels - 1 - middle_of(cells - 1 - cell, cells, voxels);
  return static_cast<int>((cell + 0.5) * voxels / cells);
}

Samples sample_lattice(const Volume& volume, int channel, const glm::ivec3& lattice) {
  Samples samples;
  for (int z = 0; z < lattice.z; ++z) {
    for (int y = 0; y < lattice.y; ++y) {
      for (int x = 0; x < lattice.x; ++x) {
        const glm::ivec3 index(middle_of(x, lattice.x, volume.dims.x), middle_of(y, lattice.y, volume.dims.y),
                               middle_of(z, lattice.z, volume.dims.z));
        const double value = field_for_row(volume, channel, index).value(index);
        if (std::isfinite(value)) samples.push_back({index, value});
      }
    }
  }
  return samples;
}

/// The finite values other than `ground` in one slice, thinned evenly to at most `most`.
Samples rarities_in(const Field& field, int z, double ground, std::size_t most) {
  const auto is_rare = [ground](double value) { return value != ground && std::isfinite(value); };
  const std::size_t voxel_bytes = size_of(field.type);
  const std::size_t row_bytes = voxel_bytes * field.dims.x;
  Samples found;
  for (int y = 0; y < field.dims.y; ++y) {
    const std::byte* row = field.voxels + (std::size_t{1} * z * field.dims.y + y) * row_bytes;
    const bool uniform = std::memcmp(row, row + voxel_bytes, row_bytes - voxel_bytes) == 0;
    if (uniform && !is_rare(field.value({0, y, z}))) continue;
    for (int x = 0; x < field.dims.x; ++x) {
      if (const double value = field.value({x, y, z}); is_rare(value)) found.push_back({{x, y, z}, value});
    }
  }
  Samples kept;
  for (std::size_t i = 0; i < found.size(); i += 1 + found.size() / most) kept.push_back(found[i]);
  return kept;
}

/// Searches whole slices, from the last: all of them, or in a large volume as many as `most_bytes` allows.
Samples sample_rarities(const Volume& volume, int channel, double ground) {
  constexpr std::size_t most_bytes = std::size_t{512} << 20;
  const std::size_t all = std::size_t{1} * volume.dims.z * volume.frames;
  const std::size_t stride = (volume.size_bytes() + most_bytes - 1) / most_bytes;
  std::vector<Samples> slices((all + stride - 1) / stride);
  tbb::parallel_for(std::size_t{0}, slices.size(), [&](std::size_t i) {
    const std::size_t slice = all - 1 - i * stride;
    slices[i] = rarities_in(volume.field(channel, static_cast<int>(slice / volume.dims.z)),
                            static_cast<int>(slice % volume.dims.z), ground,
                            std::max<std::size_t>(4, 16384 / slices.size()));
  });
  Samples samples;
  for (const Samples& slice : slices) samples.insert(samples.end(), slice.begin(), slice.end());
  return samples;
}

void sort_by_value(Samples& samples) {
  std::stable_sort(samples.begin(), samples.end(),
                   [](const SurveySample& a, const SurveySample& b) { return a.value < b.value; });
}

std::size_t count_below(const Samples& samples, double value) {
  return std::partition_point(samples.begin(), samples.end(),
                              [value](const SurveySample& sample) { return sample.value < value; }) -
         samples.begin();
}

std::size_t count_up_to(const Samples& samples, double value) {
  return count_below(samples, std::nextafter(value, HUGE_VAL));
}

/// Leaves out the last few values at each end. They are counted from the median's run of equal values, so
/// that a few things on a flat ground keep their range.
ValueRange robust_range(const Survey& survey) {
  const Samples& samples = survey.samples;
  const double median = survey.quantile(0.5);
  const std::size_t below = count_below(samples, median);
  const std::size_t above = samples.size() - count_up_to(samples, median);
  const auto trim = [&](std::size_t count) {
    return below + above > 8 ? std::max<std::size_t>(1, count / 500) : 0;
  };
  return {samples[trim(below)].value, samples[samples.size() - 1 - trim(above)].value};
}

/// Ridler and Calvard's threshold: halfway between the means of the values on its two sides. It is rounded,
/// so that neither the values' scale nor a stray voxel moves it.
double intermeans_threshold(const Survey& survey) {
  std::vector<double> sums{0.0};
  for (const SurveySample& sample : survey.samples) {
    sums.push_back(sums.back() +
                   std::clamp((sample.value - survey.range.low) / survey.range.width(), 0.0, 1.0));
  }
  const auto mean = [&sums](std::size_t begin, std::size_t end) {
    return (sums[end] - sums[begin]) / static_cast<double>(end - begin);
  };
  const std::size_t count = survey.samples.size();
  double fraction = mean(0, count);
  for (int i = 0; i < 32; ++i) {
    // Samples at the threshold count half to each side.
    double next = 0.0;
    for (const double nudge : {-0.005, 0.005}) {
      const auto dark = std::clamp<std::size_t>(
          count_below(survey.samples, survey.range.at(fraction + nudge)), 1, count - 1);
      next += 0.25 * (mean(0, dark) + mean(dark, count));
    }
    fraction = next;
  }
  return survey.range.at((std::round(fraction * 32.0) - 0.01) / 32.0);
}

/// Air and soft tissue make two peaks, with little between them.
bool looks_like_ct(const Survey& survey, double water) {
  const double air = survey.share_in({water - 1100, water - 880});
  const double tissue = survey.share_in({water - 150, water + 120});
  const double between = survey.share_in({water - 650, water - 250});
  return air > 0.05 && tissue > 0.02 && between < 0.4 * tissue && survey.range.high > water + 300;
}

/// Whether the box's faces are mostly bright, and so is the whole.
bool has_bright_ground(const Survey& survey, const Volume& volume) {
  const glm::ivec3 rim = glm::max(volume.dims / survey.lattice, 1);
  int balance = 0;
  for (const SurveySample& sample : survey.samples) {
    if (glm::any(glm::lessThan(glm::min(sample.index, volume.dims - 1 - sample.index), rim))) {
      balance += sample.value > survey.threshold ? 2 : -3;
    }
  }
  return balance > 0 && survey.quantile(0.42) > survey.threshold;
}

DataKind kind_of(const Survey& survey, const Volume& volume) {
  const ValueRange& range = survey.range;
  if (count_up_to(survey.samples, range.low) == count_below(survey.samples, range.high) && range.low >= 0.0) {
    return DataKind::mask;
  }
  if (volume.modality == Modality::ct && range.low < -500.0 && range.high > -200.0) return DataKind::ct;
  if (volume.modality != Modality::mr && looks_like_ct(survey, survey.water)) return DataKind::ct;
  if (volume.channels == 1 && (volume.labels || range.low == 0.0) && looks_like_labels(volume))
    return DataKind::labels;
  const double reach = std::max(-range.low, range.high);
  if (std::min(-range.low, range.high) > 0.55 * reach && std::abs(survey.quantile(0.5)) < 0.1 * reach) {
    return DataKind::bipolar;
  }
  if (volume.modality == Modality::mr || volume.anatomical) return DataKind::anatomy;
  return has_bright_ground(survey, volume) ? DataKind::dark : DataKind::bright;
}

}  // namespace

double Survey::quantile(double fraction) const {
  return samples[std::lround(fraction * static_cast<double>(samples.size() - 1))].value;
}

double Survey::bright_quantile(double fraction) const {
  return std::min(quantile(1.0 - (1.0 - fraction) * share_in({threshold, HUGE_VAL})), range.high);
}

double Survey::share_in(const ValueRange& values) const {
  return static_cast<double>(count_up_to(samples, values.high) - count_below(samples, values.low)) /
         static_cast<double>(samples.size());
}

Survey survey_of(const Volume& volume, int channel) {
  Survey survey;
  Samples& samples = survey.samples;
  survey.lattice = glm::min(volume.dims, lattice_side);
  samples = sample_lattice(volume, channel, survey.lattice);
  sort_by_value(samples);

  const double ground = samples.empty() ? NAN : survey.quantile(0.5);
  const bool saw_all = survey.lattice == volume.dims && volume.frames == 1;
  if (!saw_all && (samples.empty() ||
                   count_up_to(samples, ground) - count_below(samples, ground) + 16 > samples.size())) {
    const Samples rare = sample_rarities(volume, channel, ground);
    samples.insert(samples.end(), rare.begin(), rare.end());
    sort_by_value(samples);
  }
  if (samples.empty()) return {.kind = DataKind::empty, .samples = {{{0, 0, 0}, 0.0}}, .range = {0.0, 0.0}};

  survey.range = robust_range(survey);
  survey.threshold = survey.range.low;
  if (survey.range.width() == 0.0) return survey;
  const ValueRange sane{survey.range.at(-1000.0), survey.range.at(1000.0)};
  std::erase_if(samples, [&](const SurveySample& s) { return s.value < sane.low || s.value > sane.high; });
  survey.threshold = intermeans_threshold(survey);
  constexpr double unsigned_water = 1024.0;
  if (survey.range.low >= 0.0 && looks_like_ct(survey, unsigned_water)) survey.water = unsigned_water;
  survey.kind = kind_of(survey, volume);
  return survey;
}

}  // namespace volrender
