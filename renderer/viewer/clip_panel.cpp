#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/viewer/handles.hpp"
#include "renderer/viewer/panels.hpp"

namespace volrender::viewer {
namespace {

/// Such as "Right to left" for anatomy.
std::string name_of_axis(const Volume& volume, int axis) {
  if (!volume.anatomical) return std::array{"Columns", "Rows", "Slices"}[axis];
  constexpr const char* names[3][2] = {{"Right to left", "Left to right"},
                                       {"Front to back", "Back to front"},
                                       {"Feet to head", "Head to feet"}};
  const glm::dvec3 size = glm::abs(volume.geometry.axes[axis]);
  const int nearest = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
  return names[nearest][volume.geometry.axes[axis][nearest] < 0.0 ? 1 : 0];
}

void draw_crop(Ui& ui, Crop& crop, const Volume& volume) {
  for (int axis = 0; axis < 3; ++axis) {
    double low = 100 * crop.low[axis];
    double high = 100 * crop.high[axis];
    ui.label(name_of_axis(volume, axis).c_str(), colors::axes[axis]);
    ui.next_unlabelled(ui.share(2));
    if (ui.slider(fmt::format("{} from", "xyz"[axis]).c_str(), low, 0.0, 100.0, "from %.1f%%")) {
      move_crop_face(crop, axis, false, low / 100);
    }
    ImGui::SameLine();
    ui.next_unlabelled(ui.share(1));
    if (ui.slider(fmt::format("{} to", "xyz"[axis]).c_str(), high, 0.0, 100.0, "to %.1f%%")) {
      move_crop_face(crop, axis, true, high / 100);
    }
  }
  ImGui::BeginDisabled(crop == Crop{});
  if (ui.button("Keep everything", ui.share(1))) crop = {};
  ImGui::EndDisabled();
}

void draw_plane(Ui& ui, Workspace& work, ClipPlane& plane) {
  const Volume& volume = work.volume();
  const glm::dvec3 normal = glm::normalize(plane.normal);
  const double offset = glm::dot(plane.point - volume.center(), normal) / volume.radius();
  double moved = offset;
  if (ui.slider("Depth", moved, -1.0, 1.0, "%.3f"))
    plane.point += (moved - offset) * volume.radius() * normal;
  glm::dvec3 turned = plane.normal;
  if (ui.vector("Normal", turned, 0.005) && glm::length(turned) > 1e-6) plane.normal = turned;

  const glm::dvec3 to_camera = -basis_of(work.scene().camera).forward;
  const std::string anatomical[] = {"Sagittal", "Coronal", "Axial", "Facing me"};
  const std::string plain[] = {"X", "Y", "Z", "Facing me"};
  if (const auto axis = ui.segments(volume.anatomical ? anatomical : plain, -1)) {
    plane.normal = *axis < 3 ? glm::dvec3(0.0) : to_camera;
    if (*axis < 3) plane.normal[*axis] = to_camera[*axis] < 0.0 ? -1.0 : 1.0;
  }
}

void draw_planes(Ui& ui, Workspace& work) {
  Scene& scene = work.scene();
  std::vector<ClipPlane>& planes = scene.clip_planes;
  int& selected = work.settings.plane;
  ImGui::BeginDisabled(planes.size() >= most_clip_planes);
  if (ui.button("Add a plane", ui.share(1))) {
    // A little to one side, so that its arrow can be seen and dragged.
    const Camera aside = orbit(scene.camera, 30.0);
    selected = static_cast<int>(planes.size());
    planes.push_back({work.volume().center(), -basis_of(aside).forward});
  }
  ImGui::EndDisabled();
  if (planes.empty()) return;

  selected = std::min(selected, static_cast<int>(planes.size()) - 1);
  std::vector<std::string> names;
  for (std::size_t i = 1; i <= planes.size(); ++i) names.push_back(fmt::format("Plane {}", i));
  selected = ui.segments(names, selected).value_or(selected);
  draw_plane(ui, work, planes[selected]);
  if (ui.button("Keep the other side", ui.share(2))) planes[selected].normal *= -1.0;
  ImGui::SameLine();
  if (ui.button("Remove this plane", ui.share(1))) planes.erase(planes.begin() + selected);
  if (planes.size() > 1) {
    ui.toggle("Cut a wedge", scene.cutaway);
    ui.tooltip("Removes only what every plane would remove");
  }
  if (planes.size() > 1 && ui.button("Remove all planes", ui.share(1))) planes.clear();
  scene.cutaway &= !planes.empty();
  ui.note("Drag a plane's dot to slide it, or its ring to tilt it.");
}

}  // namespace

void draw_clip_panel(Ui& ui, Workspace& work) {
  ui.section("Crop box");
  draw_crop(ui, work.scene().crop, work.volume());
  ui.note("Or drag the squares on the box's faces in the view.");
  ui.section("Clipping planes");
  draw_planes(ui, work);
}

}  // namespace volrender::viewer
