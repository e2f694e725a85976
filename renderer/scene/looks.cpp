#include "renderer/scene/looks.hpp"
#include "renderer/scene/color_maps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/glm.hpp>

namespace volrender {
namespace {

using Points = std::vector<TransferPoint>;

constexpr glm::dvec3 ivory{0.9, 0.86, 0.78};
constexpr glm::dvec3 skin{0.92, 0.66, 0.52};
constexpr glm::dvec3 flesh{0.78, 0.3, 0.24};

/// Sums `weight` over each of the lattice's columns along `axis`, and returns the non-zero means in order.
template <class Weight>
std::vector<double> column_means(const Survey& survey, const Volume& volume, int axis, const Weight& weight) {
  const int u = (axis + 1) % 3;
  const int v = (axis + 2) % 3;
  std::vector<double> sums(static_cast<std::size_t>(survey.lattice[u]) * survey.lattice[v]);
  std::vector<int> counts(sums.size());
  const glm::dvec3 cells_per_voxel = glm::dvec3(survey.lattice) / glm::dvec3(volume.dims);
  for (const SurveySample& sample : survey.samples) {
    const glm::ivec3 cell((glm::dvec3(sample.index) + 0.5) * cells_per_voxel);
    const int column = cell[u] + survey.lattice[u] * cell[v];
    sums[column] += weight(sample.value);
    ++counts[column];
  }
  for (std::size_t i = 0; i < sums.size(); ++i) sums[i] /= std::max(counts[i], survey.lattice[axis]);
  std::erase_if(sums, [](double mean) { return mean <= 1e-9; });
  std::sort(sums.begin(), sums.end());
  return sums;
}

double rounded_to_three_bits(double value) { return std::exp2(std::round(8.0 * std::log2(value)) / 8.0); }

/// Chooses the unit distance at which the thicker parts have the optical depth `depth`, seen the short way.
Transfer with_depth(Points points, double depth, const Survey& survey, const Volume& volume) {
  Transfer transfer{.points = std::move(points), .unit_distance = volume.radius()};
  const glm::dvec3 extent = volume.geometry.spacing() * glm::dvec3(volume.dims);
  const int axis =
      extent.z <= 1.01 * std::min(extent.x, extent.y) ? 2 : (extent.y <= 1.01 * extent.x ? 1 : 0);
  const std::vector<double> means = column_means(
      survey, volume, axis, [&](double value) { return -std::log1p(-evaluate(transfer, value).opacity); });
  // The rounding keeps a stray voxel from changing the picture.
  if (!means.empty())
    transfer.unit_distance = rounded_to_three_bits(means[means.size() * 9 / 10] / depth) * extent[axis];
  return transfer;
}

/// The unit distance is 1 mm for a head, and keeps its share of any other volume.
Transfer hounsfield(Points points, const Survey& survey, const Volume& volume) {
  for (TransferPoint& point : points) point.value += survey.water;
  return {.points = std::move(points), .unit_distance = volume.radius() / 200.0};
}

Transfer ct_bone(const Survey& survey, const Volume& volume) {
  return hounsfield({{150, {0.8, 0.5, 0.36}, 0.0}, {320, {0.86, 0.75, 0.6}, 0.45}, {700, ivory, 0.9}}, survey,
                    volume);
}

Transfer ct_skin(const Survey& survey, const Volume& volume) {
  return hounsfield({{-600, skin, 0.0},
                     {-300, skin, 0.85},
                     {-30, {0.95, 0.8, 0.5}, 0.85},
                     {40, flesh, 0.85},
                     {150, flesh, 0.85},
                     {400, ivory, 0.9}},
                    survey, volume);
}

Transfer ct_soft_tissue(const Survey& survey, const Volume& volume) {
  return hounsfield(
      {{-40, {0.55, 0.18, 0.14}, 0.0}, {50, flesh, 0.35}, {150, {0.92, 0.6, 0.45}, 0.5}, {400, ivory, 0.85}},
      survey, volume);
}

Transfer ct_vessels(const Survey& survey, const Volume& volume) {
  return hounsfield({{110, {0.55, 0.05, 0.04}, 0.0},
                     {220, {0.85, 0.16, 0.12}, 0.4},
                     {380, {0.96, 0.62, 0.42}, 0.65},
                     {600, ivory, 0.85}},
                    survey, volume);
}

Transfer ct_lung(const Survey& survey, const Volume& volume) {
  return hounsfield({{-930, {0.3, 0.5, 0.85}, 0.0},
                     {-820, {0.4, 0.62, 0.9}, 0.012},
                     {-650, {0.95, 0.7, 0.7}, 0.05},
                     {-500, {1.0, 0.85, 0.8}, 0.12},
                     {-400, {1.0, 0.85, 0.8}, 0.0}},
                    survey, volume);
}

Transfer ct_translucent(const Survey& survey, const Volume& volume) {
  return hounsfield(
      {{-600, skin, 0.0}, {-400, skin, 0.03}, {-150, skin, 0.003}, {150, flesh, 0.003}, {500, ivory, 0.6}},
      survey, volume);
}

/// Nearly opaque, so that cut faces show the values as a slice would. Skin and fluid are cool, against the
/// warm tissue within.
Transfer tissue(const Survey& survey, const Volume& volume) {
  const ValueRange values{survey.range.low, survey.bright_quantile(0.5)};
  return {.points = {{values.at(0.32), {0.34, 0.52, 0.66}, 0.0},
                     {values.at(0.56), {0.32, 0.48, 0.62}, 0.9},
                     {values.at(0.73), {0.34, 0.2, 0.28}, 0.9},
                     {values.at(0.95), {0.85, 0.38, 0.26}, 0.9},
                     {values.at(1.13), {1.0, 0.7, 0.4}, 0.9},
                     {values.at(1.31), {1.0, 0.94, 0.78}, 0.9},
                     {values.at(1.9), {1.0, 0.97, 0.9}, 0.9}},
          .unit_distance = volume.radius() / 280.0};
}

/// From a little above the ground to the brightest values.
ValueRange bright_values(const Survey& survey) {
  const double ground = std::min(survey.quantile(0.4), glm::mix(survey.range.low, survey.threshold, 0.8));
  return {glm::mix(ground, survey.threshold, 0.6), survey.range.high};
}

/// The part of a colour map that shows against a dark background, from `from` to `to`.
Points mapped_ramp(std::string_view map_name, double from, double to) {
  const Transfer map = color_map(map_name);
  Points points;
  for (int i = 0; i <= 6; ++i) {
    const double t = i / 6.0;
    points.push_back(
        {glm::mix(from, to, t), evaluate(map, 0.25 + 0.75 * t).color, 0.7 * t * (0.5 + 0.5 * t)});
  }
  if (to < from) std::reverse(points.begin(), points.end());
  return points;
}

Transfer glow(const Survey& survey, const Volume& volume) {
  const ValueRange values = bright_values(survey);
  return with_depth(mapped_ramp("inferno", values.low, values.high), 5.0, survey, volume);
}

Transfer inverted(const Survey& survey, const Volume& volume) {
  return with_depth(mapped_ramp("viridis", survey.threshold, survey.range.low), 3.0, survey, volume);
}

Transfer surface(const Survey& survey, const Volume& volume) {
  const double edge =
      0.4 * std::min(survey.threshold - survey.range.low, survey.range.high - survey.threshold);
  return {.points = {{survey.threshold - edge, ivory, 0.0}, {survey.threshold + edge, ivory, 0.9}},
          .unit_distance = 0.5 * volume.geometry.smallest_spacing()};
}

Transfer fog(const Survey& survey, const Volume& volume) {
  const double clear = survey.kind == DataKind::constant
                           ? survey.range.low - std::max(std::abs(survey.range.low), 1.0)
                           : survey.range.low;
  return with_depth({{clear, {0.45, 0.6, 0.9}, 0.0}, {survey.range.high, {1.0, 1.0, 1.0}, 0.5}}, 1.5, survey,
                    volume);
}

Transfer diverging(const Survey& survey, const Volume& volume) {
  const double reach = std::max(std::abs(survey.range.low), std::abs(survey.range.high));
  const Transfer map = color_map("coolwarm");
  Points points;
  for (const double t : {-1.0, -0.6, -0.25, 0.25, 0.6, 1.0}) {
    points.push_back(
        {t * reach, evaluate(map, 0.5 + std::copysign(0.2, t) + 0.3 * t).color, std::abs(t) - 0.25});
  }
  return with_depth(std::move(points), 4.0, survey, volume);
}

Transfer labels(const Survey& survey, const Volume& volume) {
  constexpr std::size_t most_colors = 256;
  std::vector<double> values;
  for (const SurveySample& sample : survey.samples) {
    if (sample.value > 0.0 && (values.empty() || sample.value != values.back()))
      values.push_back(sample.value);
  }
  if (values.empty()) return surface(survey, volume);
  // Small labels that the survey missed get colours of their own too.
  if (values.back() < most_colors) {
    values.resize(static_cast<std::size_t>(std::ceil(values.back())));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i + 1);
  }
  Points points{{0.0, ivory, 0.0}};
  for (std::size_t i = 0; i < values.size(); i += 1 + values.size() / most_colors) {
    // Steps of the golden angle keep neighbouring labels far apart in hue.
    const glm::dvec3 phase = 2.39996 * static_cast<double>(points.size()) + glm::dvec3(0.0, 2.094, 4.189);
    points.push_back({values[i], 0.64 + 0.33 * glm::cos(phase), 0.5});
  }
  return with_depth(std::move(points), 20.0, survey, volume);
}

/// Cut faces lie in each other's shadow, and clouds must also shine by themselves.
constexpr Material cut_material{.ambient = 0.19, .diffuse = 0.98, .specular = 0.25, .shininess = 24};
constexpr Material cloud_material{.ambient = 0.62, .diffuse = 0.62, .specular = 0.1, .shininess = 24};

constexpr std::array<Look, 13> all_looks{{
    {{"ct-bone", "Bone", true}, ct_bone, solid_material},
    {{"ct-skin", "The body's surface, with tissues on cut faces", true}, ct_skin, solid_material},
    {{"ct-soft-tissue", "Muscle and organs, without skin and fat", true}, ct_soft_tissue, solid_material},
    {{"ct-vessels", "Vessels filled with contrast, and bone", true}, ct_vessels, solid_material},
    {{"ct-lung", "Lung tissue and airways", true}, ct_lung, cloud_material},
    {{"ct-translucent", "Bone under translucent skin", true}, ct_translucent, solid_material},
    {{"mri", "Solid tissue, for cutting into"}, tissue, cut_material},
    {{"glow", "Bright things on a dark ground"}, glow, cloud_material},
    {{"inverted", "Dark things on a bright ground"}, inverted, cloud_material},
    {{"surface", "An opaque surface between dark and bright"}, surface, solid_material},
    {{"fog", "Everything, thinly"}, fog, cloud_material},
    {{"diverging", "Negative values blue, positive red, zero clear"}, diverging, cloud_material},
    {{"labels", "A colour for each whole number"}, labels, solid_material},
}};

std::string_view look_name_for(const Survey& survey) {
  switch (survey.kind) {
    case DataKind::empty:
    case DataKind::constant:
      return "fog";
    case DataKind::mask:
      return "surface";
    case DataKind::labels:
      return "labels";
    case DataKind::ct:
      return survey.range.high > survey.water + 300 ? "ct-bone" : "ct-skin";
    case DataKind::anatomy:
      return "mri";
    case DataKind::bipolar:
      return "diverging";
    case DataKind::dark:
      return "inverted";
    case DataKind::bright:
      break;
  }
  return "glow";
}

}  // namespace

std::span<const Look> looks() { return all_looks; }

const Look* look_named(std::string_view name) {
  const auto* found = std::ranges::find(all_looks, name, [](const Look& look) { return look.info.name; });
  return found == all_looks.end() ? nullptr : found;
}

const Look& automatic_look(const Survey& survey) { return *look_named(look_name_for(survey)); }

Transfer channel_look(const Survey& survey, const Volume& volume, const glm::dvec3& color) {
  const ValueRange values = bright_values(survey);
  if (values.width() <= 0.0) return {.points = {{values.low, color, 0.0}}, .unit_distance = volume.radius()};
  return with_depth({{values.low, 0.6 * color, 0.0},
                     {values.at(0.5), color, 0.25},
                     {values.high, glm::mix(color, glm::dvec3(1.0), 0.3), 0.7}},
                    1.5, survey, volume);
}

Transfer projection_look(const Survey& survey, const Volume& volume, Mode mode, const glm::dvec3& color) {
  ValueRange values = survey.range;
  if (survey.kind == DataKind::ct) values.low = survey.water - (mode == Mode::mip ? 200.0 : 1000.0);
  if (mode == Mode::mip) {
    // Each ray finds rarer values than a sample does.
    values.high = std::clamp(survey.quantile(0.9999), values.high, values.at(1.5));
  } else if (mode == Mode::average) {
    const std::vector<double> means = column_means(
        survey, volume, 1, [&](double value) { return std::max(value - values.low, 0.0) / values.width(); });
    if (!means.empty()) values.high = values.at(rounded_to_three_bits(means.back()));
  } else if (mode == Mode::minip) {
    values.high =
        survey.kind == DataKind::ct ? survey.water : std::max(survey.quantile(0.5), survey.threshold);
  }
  Transfer transfer{.unit_distance = volume.geometry.smallest_spacing()};
  if (!(values.width() > 0.0)) {
    transfer.points = {{values.high, color, 1.0}};
  } else if (mode == Mode::minip) {
    transfer.points = {{values.low, 0.15 * color, 1.0}, {values.high, color, 1.0}};
  } else {
    transfer.points = {{values.low, color, 0.0}, {values.high, color, 1.0}};
  }
  return transfer;
}

}  // namespace volrender
