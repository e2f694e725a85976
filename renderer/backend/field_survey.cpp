#include "renderer/backend/field_survey.hpp"

#include <algorithm>
#include <cmath>

namespace volrender {
namespace {

constexpr int probe_count = 4096;

glm::ivec3 probe_place(int index, const glm::ivec3& dims) {
  // Multiples of these fill a cube more evenly than random points do.
  constexpr glm::dvec3 irrationals{0.8191725134, 0.6710436067, 0.5497004779};
  return glm::fract(0.5 + irrationals * static_cast<double>(index)) * glm::dvec3(dims - 1);
}

/// The cube's checkerboard pattern over its slope.
double roughness_of(const double (&values)[8]) {
  glm::dvec3 slope{0.0};
  double checker = 0.0;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 sign = 2 * glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1;
    slope += sign * values[corner];
    checker += sign.x * sign.y * sign.z * values[corner];
  }
  constexpr double white_noise = 0.44;
  const double ratio = std::abs(checker) / std::hypot(slope.x, slope.y, slope.z) / white_noise;
  return std::isnan(ratio) ? 0.0 : std::min(ratio, 2.0);
}

Probe probe_at(const Field& stored, const glm::ivec3& first, const glm::dvec3& per_spacing) {
  double values[8];
  Probe probe;
  for (int corner = 0; corner < 8; ++corner) {
    const double value =
        stored.value(glm::min(first + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2), stored.dims - 1));
    if (!std::isfinite(value)) return {};
    values[corner] = value;
    probe.range = merge(probe.range, {value, value});
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) == 0) continue;
      probe.slope = std::max(probe.slope, std::abs(value - values[corner ^ 1 << axis]) * per_spacing[axis]);
    }
  }
  probe.roughness = roughness_of(values);
  return probe;
}

/// Merges each probe with those of the other parts.
void merge_over_parts(std::vector<Probe>& probes, const VolumePart& part) {
  std::vector<double> lowest;
  for (const Probe& probe : probes) {
    lowest.insert(lowest.end(), {probe.range.low, -probe.range.high, -probe.slope, -probe.roughness});
  }
  part.take_lowest(lowest);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    probes[i] = {{lowest[4 * i], -lowest[4 * i + 1]}, -lowest[4 * i + 2], -lowest[4 * i + 3]};
  }
}

}  // namespace

VoxelBox drawn_box(const glm::ivec3& dims, const std::optional<VolumePart>& part) {
  return {{0, 0, part ? part->first_slice : 0}, {dims.x, dims.y, part ? part->end_slice : dims.z}};
}

FieldSurvey survey_field(const Field& field, const Geometry& geometry, const std::optional<VolumePart>& part,
                         int halo) {
  const VoxelBox drawn = drawn_box(field.dims, part);
  const VoxelBox read = drawn.grown(halo, field.dims);
  FieldSurvey survey{.field = field, .blocks = {field, read}, .probes = std::vector<Probe>(probe_count)};
  Field stored = field;
  stored.rescale = {};
  const glm::dvec3 per_spacing = geometry.smallest_spacing() / geometry.spacing();
  for (int i = 0; i < probe_count; ++i) {
    const glm::ivec3 place = probe_place(i, field.dims);
    if (place.z >= drawn.low.z && place.z < drawn.high.z)
      survey.probes[i] = probe_at(stored, place, per_spacing);
  }
  survey.probes.push_back({survey.blocks.range_in(read)});  // The range travels as one more probe
  if (part) merge_over_parts(survey.probes, *part);
  survey.range = survey.probes.back().range;
  std::erase_if(survey.probes, [](const Probe& probe) { return probe.slope == 0.0; });
  std::ranges::sort(survey.probes, {}, &Probe::roughness);
  if (!survey.probes.empty()) survey.roughness = survey.probes[survey.probes.size() / 2].roughness;
  return survey;
}

}  // namespace volrender
