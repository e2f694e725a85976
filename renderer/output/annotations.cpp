#include "renderer/output/annotations.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>
#include <glm/glm.hpp>

#include "renderer/output/canvas.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/channels.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/transfer.hpp"

namespace volrender {
namespace {

/// Lengths in this file are multiples of the text's height.
struct Pen {
  float em;
  glm::vec3 ink;
  glm::vec3 halo;

  Canvas canvas(const glm::vec2& size) const { return {size, em, halo}; }
};

Pen pen_for(const Scene& scene) {
  const bool light = has_light_background(scene);
  return {std::max(9.0F, static_cast<float>(std::min(scene.size.x, scene.size.y)) / 40.0F),
          glm::vec3(light ? 0.0F : 1.0F), glm::vec3(light ? 1.0F : 0.0F)};
}

/// The largest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double round_number_below(double limit) {
  const double power = std::pow(10.0, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : (limit >= 2 * power ? 2 : 1));
}

std::string length_label(double length, const Volume& volume) {
  if (volume.unit.empty()) {
    return fmt::format("{:g}{}", length, volume.geometry.spacing() == glm::dvec3(1.0) ? " voxels" : "");
  }
  constexpr std::string_view metric[] = {"nm", "µm", "mm", "m"};
  const std::string unit = volume.unit == "um" ? "µm" : (volume.unit == "angstrom" ? "Å" : volume.unit);
  const auto* found = std::find(std::begin(metric), std::end(metric), unit);
  if (found == std::end(metric)) return fmt::format("{:g} {}", length, unit);
  for (; length < 0.99 && found != std::begin(metric); --found) length *= 1000.0;
  for (; length > 999.0 && found + 1 != std::end(metric); ++found) length /= 1000.0;
  return fmt::format("{:g} {}", length, *found);
}

Overlay scale_bar(const Scene& scene, const Volume& volume, const Pen& pen) {
  const double pixel = height_at_target(scene.camera) / scene.size.y;
  const double length = round_number_below(0.25 * scene.size.x * pixel);
  const std::string label = length_label(length, volume);
  const auto bar = static_cast<float>(length / pixel);
  const glm::vec2 size =
      glm::ceil(glm::vec2(std::max(bar, text_width(label, pen.em)) + pen.em, 2.4F * pen.em));
  Canvas canvas = pen.canvas(size);
  const float thickness = 2.0F * std::round(0.12F * pen.em);
  const glm::vec2 start = glm::round(glm::vec2(0.5F * (size.x - bar), 1.9F * pen.em));
  canvas.line(start, start + glm::vec2(bar, 0.0F), thickness, pen.ink);
  canvas.text(label, {0.5F * size.x, 0.9F * pen.em}, 0.5F, pen.ink);
  return {{scene.size.x - static_cast<int>(size.x + 0.6F * pen.em),
           scene.size.y - static_cast<int>(size.y + 0.6F * pen.em)},
          canvas.take()};
}

/// `right` is where the bar's overlay ends.
Overlay color_bar(const Scene& scene, const Volume& volume, const Transfer& transfer, const Pen& pen,
                  int right) {
  const ValueRange values = window_of(transfer);
  std::vector<std::pair<double, std::string>> ticks;
  if (values.width() > 1e-9 * std::abs(values.high) && std::isfinite(values.width())) {
    const double step = round_number_below(values.width() / 3.0);
    const double first = std::ceil(values.low / step);
    const int digits =
        1 + static_cast<int>(std::log10(std::max(std::abs(values.low), std::abs(values.high)) / step) + 1.0);
    for (int i = 0; (first + i) * step <= values.high; ++i) {
      const double value = (first + i) * step + 0.0;
      ticks.emplace_back((value - values.low) / values.width(),
                         fmt::format("{:.{}g}", value, std::max(digits, 6)));
    }
  } else {
    ticks.emplace_back(0.5, fmt::format("{:g}", values.low));
  }
  std::string title = volume.modality == Modality::ct ? "HU" : "";
  if (volume.channels > 1) {
    title = volume.channel_names.empty() ? fmt::format("Ch {}", transfer.channel)
                                         : fmt::format("{:.24}", volume.channel_names[transfer.channel]);
  }
  float labels = 0.0F;
  for (const auto& tick : ticks) labels = std::max(labels, text_width(tick.second, pen.em));

  const glm::vec2 size(std::max(labels + 2.4F * pen.em, text_width(title, pen.em) + pen.em),
                       std::min(0.4F * static_cast<float>(scene.size.y), 16.0F * pen.em) + 3.0F * pen.em);
  Canvas canvas = pen.canvas(size);
  const glm::ivec2 top(0.4F * pen.em, 2.2F * pen.em);
  const glm::ivec2 bottom(1.3F * pen.em, size.y - 0.8F * pen.em);
  const int rule = std::max(1, static_cast<int>(pen.em / 16));
  const glm::vec3 grey = glm::mix(pen.ink, pen.halo, 0.3F);
  canvas.fill(top - rule, bottom + rule, grey);
  for (int y = top.y; y < bottom.y; ++y) {
    const TransferPoint point = evaluate(transfer, values.at((bottom.y - y - 0.5) / (bottom.y - top.y)));
    // In a projection, opacity is part of what a value looks like.
    const double opacity = is_projection(scene.mode) ? point.opacity : 1.0;
    canvas.fill({top.x, y}, {bottom.x, y + 1}, glm::mix(glm::dvec3(scene.background), point.color, opacity));
  }
  for (const auto& tick : ticks) {
    const glm::vec2 place(bottom.x, glm::mix(bottom.y + 0.0, top.y + 0.0, tick.first));
    canvas.fill(place, glm::ivec2(place) + glm::ivec2(0.3F * pen.em, rule), grey);
    canvas.text(tick.second, place + glm::vec2(0.55F * pen.em, 0.0F), 0.0F, pen.ink);
  }
  canvas.text(title, {top.x, 0.9F * pen.em}, 0.0F, pen.ink);
  return {{right - static_cast<int>(size.x), (scene.size.y - static_cast<int>(size.y)) / 2}, canvas.take()};
}

Overlay orientation_marker(const Scene& scene, const Volume& volume, const Pen& pen) {
  struct Arm {
    glm::vec3 direction;  ///< Right, down and away
    char letter;
    glm::vec3 color;
  };
  constexpr glm::vec3 colors[] = {{0.95F, 0.35F, 0.3F}, {0.35F, 0.78F, 0.35F}, {0.35F, 0.58F, 1.0F}};
  const CameraBasis basis = basis_of(scene.camera);
  std::vector<Arm> arms;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::vec3 direction(basis.right[axis], -basis.up[axis], basis.forward[axis]);
    arms.push_back({direction, (volume.anatomical ? "LPS" : "XYZ")[axis], colors[axis]});
    if (volume.anatomical) arms.push_back({-direction, "RAI"[axis], colors[axis]});
  }
  std::stable_sort(arms.begin(), arms.end(),
                   [](const Arm& a, const Arm& b) { return a.direction.z > b.direction.z; });

  const glm::vec2 center(3.4F * pen.em);
  Canvas canvas = pen.canvas(2.0F * center);
  for (const Arm& arm : arms) {
    const glm::vec2 across(arm.direction);
    // Of two letters on one spot, only the nearer can be read.
    if (volume.anatomical && arm.direction.z > 0.0F && glm::length(across) < 0.3F) continue;
    const glm::vec3 color = glm::mix(arm.color, pen.halo, 0.4F * std::max(arm.direction.z, 0.0F));
    const float reach = 2.6F * pen.em * glm::length(across) - 0.65F * pen.em;
    if (reach > 0.0F) canvas.line(center, center + reach * glm::normalize(across), 0.12F * pen.em, color);
    canvas.text({&arm.letter, 1}, center + 2.6F * pen.em * across, 0.5F, glm::mix(color, pen.ink, 0.25F));
  }
  return {{static_cast<int>(0.3F * pen.em), scene.size.y - static_cast<int>(2.0F * center.y + 0.3F * pen.em)},
          canvas.take()};
}

}  // namespace

std::vector<Overlay> draw_annotations(const Scene& scene, const Volume& volume) {
  const Pen pen = pen_for(scene);
  std::vector<Overlay> overlays;
  if (scene.annotations.color_bar && scene.mode != Mode::nebula) {
    int right = scene.size.x - static_cast<int>(0.4F * pen.em);
    for (const Transfer& transfer : std::views::reverse(channels_drawn(scene))) {
      overlays.push_back(color_bar(scene, volume, transfer, pen, right));
      right = overlays.back().origin.x;
    }
  }
  if (scene.annotations.scale_bar) overlays.push_back(scale_bar(scene, volume, pen));
  if (scene.annotations.orientation_marker) overlays.push_back(orientation_marker(scene, volume, pen));
  return overlays;
}

void blend_overlays(const std::vector<Overlay>& overlays, Picture& band, int first_row) {
  for (const Overlay& overlay : overlays) {
    const glm::ivec2 origin = overlay.origin - glm::ivec2(0, first_row);
    const glm::ivec2 end = glm::min(origin + overlay.picture.size, band.size);
    for (int y = std::max(origin.y, 0); y < end.y; ++y) {
      for (int x = std::max(origin.x, 0); x < end.x; ++x) {
        blend_pixel(overlay.picture.pixel(x - origin.x, y - origin.y), band.pixel(x, y));
      }
    }
  }
}

}  // namespace volrender
