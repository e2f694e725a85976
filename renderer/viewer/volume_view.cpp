#include "renderer/viewer/volume_view.hpp"

#include <cmath>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "renderer/output/annotations.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/viewer/pick.hpp"

namespace volrender::viewer {
namespace {

constexpr double degrees_per_view_height = 240.0;
constexpr double zoom_per_notch = 1.12;

Rect with_shape(const Rect& area, glm::vec2 shape) {
  const glm::vec2 room = area.size() / shape;
  const glm::vec2 size = glm::round(shape * std::min(room.x, room.y));
  const glm::vec2 low = glm::floor(area.center() - size / 2.0F);
  return {low, low + size};
}

void navigate(Scene& scene, const Volume& volume, const Rect& view) {
  const ImGuiIO& io = ImGui::GetIO();
  Camera& camera = scene.camera;
  if (ImGui::IsItemHovered() && io.MouseWheel != 0.0F) {
    const Camera zoomed = zoom(camera, std::pow(zoom_per_notch, io.MouseWheel));
    const double height = height_at_target(zoomed);
    const bool in_range =
        io.MouseWheel > 0 ? height > volume.geometry.smallest_spacing() / 4 : height < volume.radius() * 100;
    if (in_range) camera = zoomed;
  }

  const glm::dvec2 motion = glm::dvec2(mouse_motion()) / static_cast<double>(view.size().y);
  if (!ImGui::IsItemActive() || motion == glm::dvec2(0.0)) return;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || io.KeyShift) {
    camera = pan(camera, motion);
  } else if (io.KeyCtrl) {
    const glm::dvec2 now = mouse() - view.center();
    const glm::dvec2 before = now - glm::dvec2(mouse_motion());
    camera = roll(camera, glm::degrees(std::atan2(before.y, before.x) - std::atan2(now.y, now.x)));
  } else {
    camera = orbit(camera, -motion.x * degrees_per_view_height, motion.y * degrees_per_view_height);
  }
}

/// Puts the slices' cursor on what is under the mouse or, without slices, makes the camera turn about it.
void go_to_pointed(Workspace& work, const Rect& view) {
  Camera& camera = work.scene().camera;
  const auto point = pick(work.volume(), work.scene(), glm::dvec2(mouse() - view.low) + 0.5);
  if (!point) return;
  work.settings.cursor = *point;
  if (work.settings.slices) return;
  camera.position += *point - camera.target;
  camera.target = *point;
}

}  // namespace

void VolumeView::draw_annotations(Workspace& work) {
  if (annotated_ != work.scene()) {
    annotated_ = work.scene();
    annotations_.clear();
    for (const Overlay& overlay : volrender::draw_annotations(annotated_, work.volume())) {
      annotations_.emplace_back().origin = overlay.origin;
      annotations_.back().texture.assign(overlay.picture.size, overlay.picture.rgba.data());
    }
  }
  for (const Annotation& annotation : annotations_) {
    draw_image(annotation.texture, rect_.low + glm::vec2(annotation.origin));
  }
}

void VolumeView::draw(Ui& ui, Workspace& work, const Rect& area) {
  const Settings& settings = work.settings;
  const bool framed = settings.tab == Tab::output && !settings.export_follows_view;
  rect_ = framed ? with_shape(area, settings.export_size) : area;
  work.scene().size = glm::max(glm::ivec2(rect_.size()), 1);

  ui.begin_area(
      "3D view", area, {0, 0},
      ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  if (framed) ImGui::GetWindowDrawList()->AddRect(im(rect_.low - 1.0F), im(rect_.high + 1.0F), colors::dim);
  ImGui::PushClipRect(im(rect_.low), im(rect_.high), false);
  ui.surface("View", rect_);
  if (!handles_.draw(ui, work, rect_)) {
    navigate(work.scene(), work.volume(), rect_);
    if (ImGui::IsItemClicked() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
      go_to_pointed(work, rect_);
  }
  if (settings.inspection == Inspection::picture) draw_annotations(work);
  if (!work.view.failure().empty()) {
    ImGui::SetCursorScreenPos(im(rect_.at({0.2F, 0.45F})));
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + rect_.size().x * 0.6F);
    ui.text(work.view.failure(), colors::bad);
    ImGui::PopTextWrapPos();
  }
  ImGui::PopClipRect();
  ImGui::End();
}

void VolumeView::present(const Ui& ui, const Workspace& work) const {
  const Texture* frame = work.view.texture();
  if (frame != nullptr && work.view.failure().empty()) presenter_.draw(*frame, rect_, ui.px(10));
}

}  // namespace volrender::viewer
