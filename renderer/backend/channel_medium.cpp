#include "renderer/backend/channel_medium.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "renderer/backend/transfer_table.hpp"

namespace volrender {
namespace {

ValueRange rescaled(const StoredRange& range, const Rescale& rescale) {
  if (range.empty()) return {0.0, 0.0};
  const double one = rescale.apply(range.low), other = rescale.apply(range.high);
  return {std::min(one, other), std::max(one, other)};
}

/// The side of an isosurface that most corners of the box are not on.
bool is_solid_above(const Field& field, double iso_value) {
  int above = 0;
  for (int corner = 0; corner < 8; ++corner) {
    above += field.value(glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2) * (field.dims - 1)) >= iso_value
                 ? 1
                 : 0;
  }
  return above <= 4;
}

MediumCurve curve_of(const MediumSettings& settings, const Transfer& transfer, const FieldSurvey& survey,
                     const MarchSpace& space) {
  const ValueRange data = rescaled(survey.range, survey.field.rescale);
  if (settings.mode == Mode::nebula) {
    return dust_curve(data,
                      settings.dust_extinction * settings.density * space.step_length() / std::numbers::ln2);
  }
  if (settings.mode == Mode::iso) {
    return solid_curve(settings.iso_value, data, is_solid_above(survey.field, settings.iso_value));
  }
  const double unit_steps = is_projection(settings.mode) ? 1.0 : transfer.unit_distance / space.step_length();
  return transfer_curve(transfer, data, unit_steps, settings.density);
}

ToLevel texels_to_levels(const ValueRange& values, const Rescale& rescale, const TexelPlan& texels) {
  const double slope = rescale.slope != 0.0 ? rescale.slope : 1.0;
  const auto texel = [&](double value) {
    return static_cast<float>(texels.texel_of((value - rescale.intercept) / slope));
  };
  const float one = texel(values.high);
  float zero = texel(values.low);
  // Floats must tell the two apart, and hold the inverse of their difference.
  const float least_width = std::max(std::abs(one) * 0x1p-22f, 1e-36f);
  if (std::abs(one - zero) < least_width) zero = slope > 0.0 ? one - least_width : one + least_width;
  return {zero, 1.0f / (one - zero)};
}

/// How fast the level changes in the steeper places where the medium changes, per step; 0 if none is known.
double steep_rate(const FieldSurvey& survey, const MediumCurve& curve, double step) {
  std::vector<double> slopes;
  for (const Probe& probe : survey.probes) {
    const ValueRange values = rescaled(probe.range, survey.field.rescale);
    if (values.high > curve.values.low && values.low < curve.values.high) slopes.push_back(probe.slope);
  }
  if (slopes.empty()) return 0.0;
  const auto steep = slopes.begin() + std::ssize(slopes) * 3 / 4;
  std::ranges::nth_element(slopes, steep);
  return *steep * std::abs(survey.field.rescale.slope) * step / curve.values.width();
}

}  // namespace

MediumSettings medium_settings(const Scene& scene) {
  MediumSettings settings{scene.mode, scene.transfers, scene.interpolation, scene.density};
  settings.solid = is_solid(scene);
  if (scene.mode == Mode::iso) settings.iso_value = scene.iso_value;
  if (scene.mode == Mode::nebula) settings.dust_extinction = scene.dust.extinction;
  if (scene.mode == Mode::iso || scene.mode == Mode::nebula) {
    settings.transfers = {{.channel = scene.transfers.empty() ? 0 : scene.transfers.front().channel}};
  }
  return settings;
}

ChannelMedium::ChannelMedium(Device& device, const MediumSettings& settings, const Transfer& transfer,
                             const FieldSurvey& survey, const TexelPlan& texels, const Geometry& geometry,
                             const MarchSpace& space)
    : curve_(curve_of(settings, transfer, survey, space)) {
  TableFit fit = fit_table(curve_, space.diameter());
  nodes_ = std::move(fit.nodes);
  upload_curve(device);
  upload_table(device);

  channel_.to_level = texels_to_levels(curve_.values, survey.field.rescale, texels);
  channel_.difference_to_gradient =
      differences_to_gradient(geometry) * (space.step() * channel_.to_level.scale);
  constexpr double surface_halvings = 0.03;
  channel_.has_surfaces =
      channel_.to_level.scale > 0.0f && curve_.at(0.0).w == 0.0 && curve_.at(0.25).w > surface_halvings;

  channel_.steepest_difference = steepest_difference(channel_.to_level.scale);
  gradient_plan_ =
      plan_gradients(survey, texels, geometry, std::abs(1.0 / (channel_.to_level.scale * texels.scale)));
  constexpr double surface_levels_per_voxel = 0.04;
  channel_.surface_gradient = static_cast<float>(surface_levels_per_voxel * space.step());
  needs_care_ = settings.interpolation == Interpolation::nearest;
  if (settings.mode != Mode::composite) return;

  channel_.sharp = !fit.accurate || shows_bands(curve_, steep_rate(survey, curve_, space.step()));
  needs_care_ = needs_care_ || !fit.accurate || transfer.gradient_opacity.has_value();
  if (const auto& fade = transfer.gradient_opacity) {
    const double width = std::max(fade->high - fade->low, 1e-6 * fade->high);
    channel_.gradient_opacity_scale = static_cast<float>(curve_.values.width() / space.step_length() / width);
    channel_.gradient_opacity_offset = static_cast<float>(-fade->low / width);
  }
}

void ChannelMedium::upload_curve(Device& device) {
  std::vector<MediumKnot> padded{{-1.0, curve_.knots.front().medium}};
  padded.insert(padded.end(), curve_.knots.begin(), curve_.knots.end());
  padded.push_back({2.0, curve_.knots.back().medium});

  std::vector<float> levels;
  std::vector<Knot> knots;
  std::vector<double> variations;
  glm::dvec4 integral{0.0};
  double variation = 0.0;
  for (std::size_t i = 0; i < padded.size(); ++i) {
    levels.push_back(static_cast<float>(padded[i].level));
    if (i > 1) {
      const glm::dvec4 middle = 0.5 * (padded[i].medium + padded[i - 1].medium);
      const glm::dvec4 change = glm::abs(padded[i].medium - padded[i - 1].medium);
      integral += glm::dvec4(glm::dvec3(middle), 1.0) * (middle.w * (levels[i] - levels[i - 1]));
      variation += change.w + middle.w * largest(change);
    }
    knots.push_back({padded[i].medium, integral});
    variations.push_back(variation);
  }
  std::vector<int> first_knots;
  for (int bin = 0, knot = 0; bin <= TransferCurve::bin_count; ++bin) {
    while (levels[knot + 1] * TransferCurve::bin_count <= static_cast<float>(bin)) ++knot;
    first_knots.push_back(knot);
  }
  levels_ = device.copy_of(levels);
  knots_ = device.copy_of(knots);
  first_knots_ = device.copy_of(first_knots);
  variations_ = device.copy_of(variations);
  channel_.curve = {levels_.get(), knots_.get(), first_knots_.get()};
}

void ChannelMedium::upload_table(Device& device) {
  const int count = static_cast<int>(nodes_.size()) - 1;
  std::vector<TableEntry> entries;
  for (int i = 0; i < count; ++i) {
    const glm::dvec4 change = nodes_[i + 1] - nodes_[i];
    entries.push_back({nodes_[i] - change * static_cast<double>(i), change * static_cast<double>(count)});
  }
  entries.push_back({nodes_.back(), glm::vec4(0.0f)});
  entries_ = device.copy_of(entries);
  channel_.table = {entries_.get(), count};
}

void ChannelMedium::make_table_texture(Device& device) {
  if (table_texture_) return;
  // Texture units interpolate in 256ths of a texel, so a short table is stretched.
  const int parts = 256 / channel_.table.entry_count + 1;
  std::vector<glm::vec4> texels;
  for (int i = 0; i < channel_.table.entry_count * parts; ++i) {
    texels.emplace_back(glm::mix(nodes_[i / parts], nodes_[i / parts + 1], 1.0 * (i % parts) / parts));
  }
  texels.emplace_back(nodes_.back());
  table_texture_ = device.texture_of({texels.size(), 1, 0}, TexelFormat::float4, texels.data());
  channel_.table.texture = *table_texture_;
}

}  // namespace volrender
