#include "renderer/viewer/transfer_editor.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/geometric.hpp>

namespace volrender::viewer {
namespace {

/// Drops each inner point at which `property` lies on the line between its neighbours.
template <class Property>
Transfer corners_of(const Transfer& transfer, Property property) {
  const std::vector<TransferPoint>& all = transfer.points;
  Transfer corners;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i > 0 && i + 1 < all.size()) {
      const Transfer line{.points = {corners.points.back(), all[i + 1]}};
      if (glm::distance(property(evaluate(line, all[i].value)), property(all[i])) < 1e-9) continue;
    }
    corners.points.push_back(all[i]);
  }
  return corners;
}

// Low opacities matter most in a thick volume, so the plot's height is the opacity's square root.
double height_of(double opacity) { return std::sqrt(opacity); }
double opacity_at(float y, const Rect& rect) {
  return std::pow(std::clamp((rect.high.y - y) / rect.size().y, 0.0F, 1.0F), 2.0);
}

/// Labels two to five round values.
void paint_ticks(Ui& ui, const ValueRange& axis, const Rect& rect) {
  constexpr int most = 5;
  double gap = std::pow(10.0, std::floor(std::log10(axis.width() / most)));
  for (const double factor : {2.0, 2.5, 2.0}) gap *= axis.width() > most * gap ? factor : 1.0;
  for (int i = 0; i < most; ++i) {
    const double value = (std::ceil(axis.low / gap) + i) * gap;
    const auto x = static_cast<float>((value - axis.low) / axis.width());
    if (x > 1.0F) return;
    const float pivot = x < 0.06F ? 0.2F : x > 0.94F ? 0.8F : 0.5F;
    ui.caption(rect.at({x, 0.1F}), {pivot, 0.0F}, fmt::format("{:.6g}", value));
  }
}

}  // namespace

void paint_colors(const Transfer& transfer, const ValueRange& range, const Rect& rect) {
  constexpr int pieces = 128;
  const auto color = [&](double x) { return packed(evaluate(transfer, range.at(x)).color); };
  for (int i = 0; i < pieces; ++i) {
    const double from = static_cast<double>(i) / pieces;
    const double to = static_cast<double>(i + 1) / pieces;
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(im(rect.at({from, 0.0})), im(rect.at({to, 1.0})),
                                                        color(from), color(to), color(to), color(from));
  }
}

void TransferEditor::split(const Transfer& transfer) {
  opacities_ = corners_of(transfer, [](const TransferPoint& point) { return point.opacity; });
  colors_ = corners_of(transfer, [](const TransferPoint& point) { return point.color; });
  combined_ = transfer.points;
  selected_ = std::min(selected_, points_of(curve_).points.size() - 1);
}

void TransferEditor::choose_axis(const Transfer& transfer, const Distribution& distribution) {
  ValueRange range = window_of(transfer);
  if (!zoomed_ && !distribution.values().empty()) {
    range = {std::min(range.low, distribution.percentile(0.01)),
             std::max(range.high, distribution.percentile(99.99))};
  }
  const double margin =
      range.width() > 0.0 ? range.width() * (zoomed_ ? 0.15 : 0.02) : std::max(std::abs(range.low), 1.0);
  axis_ = {range.low - margin, range.high + margin};
}

glm::vec2 TransferEditor::place_of(Curve curve, const TransferPoint& point, const Rect& rect) const {
  return rect.at({(point.value - axis_.low) / axis_.width(),
                  curve == Curve::opacity ? 1.0 - height_of(point.opacity) : 0.5});
}

double TransferEditor::value_at(float x, const Rect& rect) const {
  return axis_.at(std::clamp((x - rect.low.x) / rect.size().x, 0.0F, 1.0F));
}

void TransferEditor::paint_plot(Ui& ui, const Rect& rect, const Transfer& transfer,
                                const Distribution& distribution) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  // Whole numbers would make a comb of narrower bins.
  const auto& values = distribution.values();
  const auto is_whole = [](double value) { return value == std::floor(value); };
  const bool whole = std::ranges::all_of(values, is_whole) && axis_.width() < 1e6;
  const double bin = whole ? std::ceil(axis_.width() / 100) : axis_.width() / 100;
  const double first = whole ? std::floor(axis_.low) - 0.5 : axis_.low;
  const int bins = static_cast<int>(std::ceil((axis_.high - first) / bin));
  const std::vector<float> shares = distribution.histogram(bins, first, first + bins * bin);
  const auto level = [&](float share) { return std::log1p(share * static_cast<double>(values.size())); };
  const double tallest = std::max(level(*std::ranges::max_element(shares)), 1.0);

  std::vector<ImVec2> curve;
  const int columns = static_cast<int>(rect.size().x);
  for (int column = 0; column < columns; ++column) {
    const float x = rect.low.x + static_cast<float>(column);
    const TransferPoint point = evaluate(transfer, value_at(x + 0.5F, rect));
    const int index = std::clamp(static_cast<int>((point.value - first) / bin), 0, bins - 1);
    const float count_y = rect.at({0.0, 1.0 - level(shares[index]) / tallest}).y;
    const float opacity_y = place_of(Curve::opacity, point, rect).y;
    list.AddRectFilled({x, count_y}, {x + 1, rect.high.y}, colors::control);
    list.AddRectFilled({x, opacity_y}, {x + 1, rect.high.y}, packed(point.color, 0.45));
    curve.emplace_back(x + 0.5F, opacity_y);
  }
  list.AddPolyline(curve.data(), columns, colors::text, 0, ui.px(1));
}

void TransferEditor::move_selected(double value) {
  std::vector<TransferPoint>& points = points_of(curve_).points;
  const double gap = axis_.width() * 1e-6;
  if (selected_ + 1 < points.size()) value = std::min(value, points[selected_ + 1].value - gap);
  if (selected_ > 0) value = std::max(value, points[selected_ - 1].value);
  points[selected_].value = value;
  changed_ = true;
}

void TransferEditor::delete_selected() {
  std::vector<TransferPoint>& points = points_of(curve_).points;
  if (points.size() <= 2) return;
  points.erase(points.begin() + static_cast<std::ptrdiff_t>(selected_));
  selected_ = std::min(selected_, points.size() - 1);
  changed_ = true;
}

void TransferEditor::edit_points(Ui& ui, Curve curve, const Rect& rect) {
  const std::string name = curve == Curve::opacity ? "Opacity point" : "Colour stop";
  const glm::vec2 reach(ui.px(7), curve == Curve::opacity ? ui.px(7) : 0.0F);
  ui.surface(name + "s", {rect.low - reach, rect.high + reach});
  std::vector<TransferPoint>& points = points_of(curve).points;

  const auto distance = [&](const TransferPoint& point) {
    return glm::distance(place_of(curve, point, rect), mouse());
  };
  auto hot = std::ranges::min_element(points, {}, distance);
  if (!ImGui::IsItemHovered() || distance(*hot) > ui.px(10)) hot = points.end();
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left) && hot == points.end()) {
    TransferPoint added = evaluate(points_of(curve), value_at(mouse().x, rect));
    added.opacity = opacity_at(mouse().y, rect);
    hot = points.insert(std::ranges::upper_bound(points, added.value, {}, &TransferPoint::value), added);
    changed_ = true;
  }
  if (ImGui::IsItemActivated() && hot != points.end()) {
    curve_ = curve;
    selected_ = hot - points.begin();
    gripped_ = *hot;
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) delete_selected();
  } else if (ImGui::IsItemActive() && curve_ == curve &&
             ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2.0F)) {
    const glm::vec2 moved = vec(ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 2.0F));
    move_selected(
        std::clamp(gripped_.value + moved.x / rect.size().x * axis_.width(), axis_.low, axis_.high));
    points[selected_].opacity = opacity_at(place_of(curve, gripped_, rect).y + moved.y, rect);
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (std::size_t i = 0; i < points.size(); ++i) {
    const glm::vec2 place = place_of(curve, points[i], rect);
    const bool selected = curve == curve_ && i == selected_;
    const float radius = ui.px(selected ? 6.0F : points.size() > 16 ? 2.0F : 4.0F);
    list.AddCircleFilled(im(place), radius + ui.px(1), colors::canvas);
    list.AddCircleFilled(im(place), radius, selected ? colors::accent : colors::text);
    if (curve == Curve::color) list.AddCircleFilled(im(place), radius * 0.65F, packed(points[i].color));
    ui.mark(fmt::format("{} {}", name, i + 1), {place, place});
  }
}

void TransferEditor::stretch(const ValueRange& from, const ValueRange& to) {
  const double gain = from.width() > 0.0 ? to.width() / from.width() : 1.0;
  for (Transfer* curve : {&opacities_, &colors_}) {
    for (TransferPoint& point : curve->points) point.value = to.low + (point.value - from.low) * gain;
  }
  changed_ = true;
}

void TransferEditor::edit_window(Ui& ui, const Rect& rect, const Transfer& transfer) {
  const ValueRange window = window_of(transfer);
  const Rect bar{{place_of(Curve::color, {window.low}, rect).x, rect.low.y + ui.px(3)},
                 {place_of(Curve::color, {window.high}, rect).x, rect.high.y - ui.px(3)}};
  const glm::vec2 reach(ui.px(7), 0.0F);
  ui.surface("Window bar", {rect.low - reach, rect.high + reach});
  ui.tooltip("Drag the bar to shift the function, or an end to stretch it");
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActivated()) {
    const float end = std::min(ui.px(8), bar.size().x / 4);
    window_part_ = mouse().x < bar.low.x + end ? -1 : mouse().x > bar.high.x - end ? 1 : 0;
  } else if (ImGui::IsItemActive() && mouse_motion().x != 0.0F) {
    const double shift = mouse_motion().x / rect.size().x * axis_.width();
    const ValueRange moved{window.low + (window_part_ <= 0 ? shift : 0.0),
                           window.high + (window_part_ >= 0 ? shift : 0.0)};
    if (window_part_ == 0 || moved.width() > axis_.width() * 1e-3) stretch(window, moved);
  }

  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(bar.low), im(bar.high), colors::accent_fill);
  for (const float x : {bar.low.x, bar.high.x}) {
    list.AddRectFilled({x - ui.px(2), rect.low.y}, {x + ui.px(2), rect.high.y}, colors::accent, ui.px(2));
  }
  ui.mark("Window span", bar);
}

void TransferEditor::edit_numbers(Ui& ui, const Transfer& transfer) {
  const ValueRange window = window_of(transfer);
  double level = window.at(0.5);
  double width = window.width();
  const double speed = axis_.width() / 300;
  ui.label("Level, window");
  ui.next_unlabelled(ui.share(2));
  bool moved = ui.number("Level", level, speed);
  ImGui::SameLine();
  ui.next_unlabelled(ui.share(1));
  moved |= ui.number("Window", width, speed, axis_.width() * 1e-4);
  if (moved) stretch(window, {level - width / 2, level + width / 2});

  TransferPoint& point = points_of(curve_).points[selected_];
  double value = point.value;
  ui.label(curve_ == Curve::opacity ? "Point, opacity" : "Stop, colour");
  ui.next_unlabelled(ui.share(2));
  if (ui.number("Point value", value, speed)) move_selected(value);
  ImGui::SameLine();
  ui.next_unlabelled(ui.share(1));
  changed_ |= curve_ == Curve::opacity ? ui.number("Point opacity", point.opacity, 0.002, 0.0, 1.0)
                                       : ui.color("Stop colour", point.color);
}

void TransferEditor::draw(Ui& ui, Transfer& transfer, const Distribution& distribution) {
  if (transfer.points != combined_) split(transfer);
  if (!ImGui::IsAnyItemActive() || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    choose_axis(transfer, distribution);
  }

  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect box{corner, corner + glm::vec2(ui.share(1), ui.px(206))};
  ImGui::GetWindowDrawList()->AddRectFilled(im(box.low), im(box.high), colors::canvas, ui.px(4));
  Rect plot = box.inset(ui.px(8));
  const Rect ticks = plot.cut_bottom(ui.px(14));
  const Rect window_bar = plot.cut_bottom(ui.px(16));
  plot.cut_bottom(ui.px(4));
  const Rect color_bar = plot.cut_bottom(ui.px(16));
  plot.cut_bottom(ui.px(9));

  ImGui::PushClipRect(im(box.low), im(box.high), true);
  paint_plot(ui, plot, transfer, distribution);
  paint_colors(transfer, axis_, color_bar);
  edit_points(ui, Curve::opacity, plot);
  edit_points(ui, Curve::color, color_bar);
  edit_window(ui, {window_bar.low, window_bar.high - glm::vec2(0.0F, ui.px(3))}, transfer);
  paint_ticks(ui, axis_, ticks);
  ImGui::PopClipRect();

  ImGui::SetCursorScreenPos(im(box.low));
  ImGui::Dummy(im(box.size()));
  ImGui::AlignTextToFramePadding();
  ui.note("Click to add a point; right-click to delete.");
  ImGui::SameLine(ImGui::GetCursorPosX() + box.size().x - ui.px(30));
  if (ui.tool(icons::zoom, "Zoom to the window", zoomed_)) zoomed_ = !zoomed_;
  edit_numbers(ui, transfer);

  if (changed_) transfer.points = combined_ = combine(colors_, opacities_).points;
  changed_ = false;
}

}  // namespace volrender::viewer
