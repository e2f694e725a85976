#include "renderer/viewer/slice_panes.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <glm/common.hpp>

#include "renderer/viewer/presenter.hpp"

namespace volrender::viewer {
namespace {

/// The distance along a world axis from one layer of voxels to the next.
double slice_gap(const Geometry& geometry, int axis) {
  const glm::dvec3 spacing = geometry.spacing();
  glm::dvec3 unit(0.0);
  unit[axis] = spacing.x;
  const glm::dvec3 crossed = glm::abs(geometry.to_index(geometry.origin + unit));
  return spacing.x / std::max({crossed.x, crossed.y, crossed.z});
}

void draw_crosshair(Ui& ui, const Rect& rect, glm::vec2 cursor, int axis) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 upright = colors::with_alpha(colors::axes[axis == 0 ? 1 : 0], 150);
  const ImU32 level = colors::with_alpha(colors::axes[axis == 2 ? 1 : 2], 150);
  const float gap = ui.px(8);
  const float width = ui.px(1);
  list.AddLine({cursor.x, rect.low.y}, {cursor.x, cursor.y - gap}, upright, width);
  list.AddLine({cursor.x, cursor.y + gap}, {cursor.x, rect.high.y}, upright, width);
  list.AddLine({rect.low.x, cursor.y}, {cursor.x - gap, cursor.y}, level, width);
  list.AddLine({cursor.x + gap, cursor.y}, {rect.high.x, cursor.y}, level, width);
}

void draw_sides(Ui& ui, const Rect& rect, int axis, bool anatomical) {
  // Left, right, top and bottom.
  constexpr const char* sides[2][3][4] = {{{"", "+y", "+z", ""}, {"", "+x", "+z", ""}, {"", "+x", "+y", ""}},
                                          {{"A", "P", "S", "I"}, {"R", "L", "S", "I"}, {"R", "L", "A", "P"}}};
  constexpr glm::vec2 places[] = {{0.0F, 0.5F}, {1.0F, 0.5F}, {0.5F, 0.0F}, {0.5F, 1.0F}};
  for (int i = 0; i < 4; ++i) {
    const char* side = sides[anatomical ? 1 : 0][axis][i];
    const glm::vec2 at = rect.inset(ui.px(4)).at(places[i]);
    ui.caption(at + ui.px(1), places[i], side, IM_COL32_BLACK);
    ui.caption(at, places[i], side, colors::caution);
  }
}

}  // namespace

std::vector<SliceLayer> SlicePanes::layers(Workspace& work) {
  const std::vector<Transfer>& transfers = work.scene().transfers;
  std::vector<SliceLayer> result;
  for (const Transfer& transfer : transfers) {
    if (!windows_.contains(transfer.channel)) {
      const Distribution& values = work.distribution(transfer.channel);
      ValueRange window{values.percentile(0.5), values.percentile(99.8)};
      if (window.width() <= 0.0) window = {values.percentile(0), values.percentile(100)};
      windows_[transfer.channel] = window.width() > 0.0 ? window : window_of(transfer);
    }
    const ValueRange& window = windows_[transfer.channel];
    const glm::dvec3 tint = transfers.size() > 1 ? transfer.points.back().color : glm::dvec3(1.0);
    result.push_back({transfer.channel, window.low, window.high, tint});
  }
  return result;
}

void SlicePanes::take_mouse(Ui& ui, Workspace& work, int axis, const glm::dvec3& pointed) {
  const ImGuiIO& io = ImGui::GetIO();
  const Volume& volume = work.volume();
  glm::dvec3 cursor = work.settings.cursor;
  if (ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
    cursor = pointed;
  } else if (ImGui::IsItemActive()) {
    const glm::dvec2 motion = mouse_motion() / ui.px(300);
    const std::vector<Transfer>& transfers = work.scene().transfers;
    ValueRange& window = windows_[transfers[work.settings.transfer % transfers.size()].channel];
    const double level = window.at(0.5 + motion.y);
    const double width = window.width() * std::exp(2 * motion.x);
    window = {level - width / 2, level + width / 2};
  } else if (io.MouseWheel != 0.0F && io.KeyCtrl) {
    zoom_ = std::clamp(zoom_ * std::pow(1.25, io.MouseWheel), 1.0, 256.0);
    focus_ = cursor;
  } else {
    cursor[axis] += io.MouseWheel * slice_gap(volume.geometry, axis);
  }
  if (voxel_at(volume, cursor)) work.settings.cursor = cursor;
  probe_ = describe_point(volume, work.scene(), pointed);
}

void SlicePanes::draw_pane(Ui& ui, Workspace& work, int axis, const Rect& rect) {
  constexpr const char* names[2][3] = {{"YZ", "XZ", "XY"}, {"Sagittal", "Coronal", "Axial"}};
  const Volume& volume = work.volume();
  const char* name = names[volume.anatomical ? 1 : 0][axis];
  const glm::ivec2 size = glm::max(glm::ivec2(rect.size()), 1);
  const SliceRequest request{slice_plane(volume, axis, work.settings.cursor, size, zoom_, focus_),
                             layers(work), work.scene().frame, work.scene().interpolation};
  Pane& pane = panes_[axis];
  if (request != pane.drawn) pane.texture.assign(size, draw_slice(volume, request).rgba.data());
  pane.drawn = request;

  ImGui::PushClipRect(im(rect.low), im(rect.high), false);
  ImGui::GetWindowDrawList()->AddRectFilled(im(rect.low), im(rect.high), IM_COL32_BLACK);
  draw_image(pane.texture, rect.low);
  draw_crosshair(ui, rect, glm::floor(rect.low + glm::vec2(request.plane.to_pixel(work.settings.cursor))),
                 axis);
  draw_sides(ui, rect, axis, volume.anatomical);
  ui.caption(rect.low + ui.px(6), {0.0F, 0.0F}, name, colors::axes[axis]);
  ui.surface(std::string(name) + " slice", rect);
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    take_mouse(ui, work, axis, request.plane.to_world(glm::dvec2(mouse() - rect.low) + 0.5));
  }
  ImGui::PopClipRect();
}

std::string SlicePanes::draw(Ui& ui, Workspace& work, const Rect& rect) {
  ui.begin_area("Slices", rect, {0, 0}, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  Rect rest = rect;
  rest.cut_right(ui.px(2));
  const float height = std::floor((rest.size().y - 2 * ui.px(2)) / 3);
  for (const int axis : {2, 1, 0}) {
    draw_pane(ui, work, axis, rest.cut_top(height));
    rest.cut_top(ui.px(2));
  }
  ImGui::End();
  return std::exchange(probe_, {});
}

}  // namespace volrender::viewer
