#include "renderer/viewer/handles.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender::viewer {
namespace {

constexpr ImU32 outline = IM_COL32(0, 0, 0, 200);

enum class Shape { square, dot, ring };

struct Handle {
  std::string name;
  glm::vec2 place;
  Shape shape;
  ImU32 color;
  std::string label;
  bool selected = false;
  /// Called with no motion when the handle is first pressed.
  std::function<void(glm::dvec2 motion_pixels)> drag;
};

/// Draws in the world's coordinates, and gathers handles.
struct Canvas {
  Ui& ui;
  const Scene& scene;
  const Volume& volume;
  Rect view;
  std::vector<Handle> handles;

  std::optional<glm::vec2> project(const glm::dvec3& world) const {
    const auto pixel = to_pixel(scene.camera, scene.size, world);
    return pixel ? std::optional(view.low + glm::vec2(*pixel)) : std::nullopt;
  }

  glm::dvec3 in_box(const glm::dvec3& fraction) const {
    return volume.geometry.to_world(fraction * glm::dvec3(volume.dims) - 0.5);
  }

  /// The world length of a pixel at a point's depth.
  double pixel_length(const glm::dvec3& world) const {
    const Camera& camera = scene.camera;
    const double at_target = height_at_target(camera) / scene.size.y;
    if (camera.projection == Projection::orthographic) return at_target;
    const double depth = std::abs(glm::dot(world - camera.position, basis_of(camera).forward));
    return at_target * std::max(depth / glm::distance(camera.position, camera.target), 0.05);
  }

  /// The world motion, across the line of sight, that moves a point by `motion` pixels.
  glm::dvec3 across(const glm::dvec3& world, glm::dvec2 motion) const {
    const CameraBasis basis = basis_of(scene.camera);
    return (motion.x * basis.right - motion.y * basis.up) * pixel_length(world);
  }

  /// How far along the unit vector `axis` a point goes in following the mouse. An axis that points at the
  /// camera follows the mouse's height.
  double along(const glm::dvec3& world, const glm::dvec3& axis, glm::dvec2 motion) const {
    const double length = pixel_length(world);
    const auto from = project(world);
    const auto to = project(world + axis * length * 10.0);
    const glm::dvec2 seen = from && to ? glm::dvec2(*to - *from) / 10.0 : glm::dvec2(0.0);
    if (glm::length(seen) > 0.2) return length * glm::dot(motion, seen) / glm::dot(seen, seen);
    return -length * motion.y * std::copysign(1.0, glm::dot(axis, basis_of(scene.camera).forward));
  }

  void line(const glm::dvec3& from, const glm::dvec3& to, ImU32 color) const {
    const auto a = project(from);
    const auto b = project(to);
    if (!a || !b) return;
    // A solid line has a dark rim, so that it shows over any picture.
    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (color == colors::with_alpha(color, 255)) list.AddLine(im(*a), im(*b), outline, ui.px(1) * 3.5F);
    list.AddLine(im(*a), im(*b), color, ui.px(1) * 1.25F);
  }

  /// A handle out of sight waits at the view's edge.
  void add(const glm::dvec3& world, Handle handle) {
    const Rect inner = view.inset(ui.px(16));
    const CameraBasis basis = basis_of(scene.camera);
    const glm::dvec3 offset = world - scene.camera.position;
    const glm::dvec2 behind = glm::dvec2(glm::dot(offset, basis.right), -glm::dot(offset, basis.up));
    const glm::vec2 from_center =
        project(world).value_or(view.center() + glm::vec2(behind / volume.radius() * 1e6)) - view.center();
    const glm::vec2 excess = glm::abs(from_center) / (inner.size() / 2.0F);
    handle.place = view.center() + from_center / std::max({excess.x, excess.y, 1.0F});
    handles.push_back(std::move(handle));
  }

  template <class Visit>
  void for_each_edge(const Crop& box, Visit visit) const {
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      glm::dvec3 from = box.low;
      if ((edge & 1) != 0) from[(axis + 1) % 3] = box.high[(axis + 1) % 3];
      if ((edge & 2) != 0) from[(axis + 2) % 3] = box.high[(axis + 2) % 3];
      glm::dvec3 to = from;
      to[axis] = box.high[axis];
      visit(in_box(from), in_box(to));
    }
  }
};

void add_crop_box(Canvas& canvas, Crop& crop) {
  canvas.for_each_edge(crop, [&](const glm::dvec3& from, const glm::dvec3& to) {
    canvas.line(from, to, colors::with_alpha(colors::dim, 150));
  });
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const bool high = face % 2 == 1;
    glm::dvec3 middle = (crop.low + crop.high) / 2.0;
    middle[axis] = high ? crop.high[axis] : crop.low[axis];
    const glm::dvec3 world = canvas.in_box(middle);
    const glm::dvec3 side = canvas.volume.geometry.axes[axis] * static_cast<double>(canvas.volume.dims[axis]);
    const auto drag = [=, &canvas, &crop](glm::dvec2 motion) {
      const double shift = canvas.along(world, glm::normalize(side), motion) / glm::length(side);
      move_crop_face(crop, axis, high, middle[axis] + shift);
    };
    canvas.add(world, {.name = fmt::format("Crop {} {}", "xyz"[axis], high ? "high" : "low"),
                       .shape = Shape::square,
                       .color = colors::axes[axis],
                       .drag = drag});
  }
}

/// Draws the polygon in which the plane meets the crop box.
void outline_plane(const Canvas& canvas, const ClipPlane& plane, ImU32 color) {
  std::vector<glm::dvec3> corners;
  glm::dvec3 sum(0.0);
  canvas.for_each_edge(canvas.scene.crop, [&](const glm::dvec3& from, const glm::dvec3& to) {
    const double a = glm::dot(from - plane.point, plane.normal);
    const double b = glm::dot(to - plane.point, plane.normal);
    if ((a < 0.0) != (b < 0.0)) sum += corners.emplace_back(glm::mix(from, to, a / (a - b)));
  });
  if (corners.empty()) return;
  const glm::dvec3 middle = sum / static_cast<double>(corners.size());
  const glm::dvec3 u = corners.front() - middle;
  const glm::dvec3 v = glm::cross(glm::normalize(plane.normal), u);
  std::ranges::sort(corners, {}, [&](const glm::dvec3& corner) {
    return std::atan2(glm::dot(corner - middle, v), glm::dot(corner - middle, u));
  });
  for (std::size_t i = 0; i < corners.size(); ++i) {
    canvas.line(corners[i], corners[(i + 1) % corners.size()], color);
  }
}

void add_plane(Canvas& canvas, ClipPlane& plane) {
  const glm::dvec3 normal = glm::normalize(plane.normal);
  const double arrow = canvas.pixel_length(plane.point) * canvas.ui.px(110);
  const glm::dvec3 tip = plane.point + arrow * normal;
  canvas.line(plane.point, tip, colors::caution);
  canvas.add(plane.point, {.name = "Plane slide",
                           .shape = Shape::dot,
                           .color = colors::caution,
                           .drag = [=, &canvas, &plane](glm::dvec2 motion) {
                             plane.point += normal * canvas.along(plane.point, normal, motion);
                           }});
  canvas.add(tip, {.name = "Plane tilt",
                   .shape = Shape::ring,
                   .color = colors::caution,
                   .drag = [=, &canvas, &plane](glm::dvec2 motion) {
                     if (motion == glm::dvec2(0.0)) return;
                     plane.normal = glm::normalize(arrow * normal + canvas.across(plane.point, motion));
                   }});
}

void add_clipping(Canvas& canvas, Scene& scene, int selected) {
  for (int i = 0; i < std::ssize(scene.clip_planes); ++i) {
    outline_plane(canvas, scene.clip_planes[i],
                  colors::with_alpha(colors::caution, i == selected ? 255 : 70));
    if (i == selected) add_plane(canvas, scene.clip_planes[i]);
  }
  add_crop_box(canvas, scene.crop);
}

Handle star_handle(std::vector<Star>& stars, int index, int& selected,
                   const std::function<glm::dvec3(glm::dvec2 motion_pixels)>& moved) {
  return {.name = fmt::format("Star {}", index + 1),
          .shape = Shape::ring,
          .color = index == selected ? colors::accent : shade_of(stars[index]),
          .label = std::to_string(index + 1),
          .selected = index == selected,
          .drag = [index, moved, &stars, &selected](glm::dvec2 motion) {
            selected = index;
            if (motion != glm::dvec2(0.0)) stars[index].position = moved(motion);
          }};
}

void add_stars(Canvas& canvas, std::vector<Star>& stars, int& selected) {
  for (int i = 0; i < std::ssize(stars); ++i) {
    const glm::dvec3 at = stars[i].position;
    canvas.add(at, star_handle(stars, i, selected,
                               [at, &canvas](glm::dvec2 motion) { return at + canvas.across(at, motion); }));
  }
}

/// Lamps are mostly out of sight, so they are moved on a map of the directions from the volume: the camera's
/// at the middle, the sides on the inner circle, and straight behind on the outer.
void add_lamps(Canvas& canvas, std::vector<Star>& stars, int& selected) {
  const float radius = std::min(canvas.view.size().x, canvas.view.size().y) / 2 - canvas.ui.px(16);
  for (const float part : {0.5F, 1.0F}) {
    ImGui::GetWindowDrawList()->AddCircle(im(canvas.view.center()), part * radius,
                                          colors::with_alpha(colors::dim, 110), 96, canvas.ui.px(1));
  }
  const CameraBasis basis = basis_of(canvas.scene.camera);
  const glm::dvec3 center = canvas.volume.center();
  const double pixels_per_radian = radius / std::numbers::pi;
  for (int i = 0; i < std::ssize(stars); ++i) {
    const glm::dvec3 offset = stars[i].position - center;
    const glm::dvec2 aside(glm::dot(offset, basis.right), -glm::dot(offset, basis.up));
    const double angle = std::atan2(glm::length(aside), -glm::dot(offset, basis.forward));
    const glm::dvec2 on_map = angle * (glm::length(aside) > 0.0 ? glm::normalize(aside) : glm::dvec2(1, 0));
    Handle handle = star_handle(stars, i, selected, [=](glm::dvec2 motion) {
      const glm::dvec2 moved = on_map + motion / pixels_per_radian;
      const double away = std::clamp(glm::length(moved), 1e-9, 0.99 * std::numbers::pi);
      const double around = std::atan2(moved.y, moved.x);
      const glm::dvec3 side = std::cos(around) * basis.right - std::sin(around) * basis.up;
      return center + glm::length(offset) * (std::sin(away) * side - std::cos(away) * basis.forward);
    });
    handle.place = canvas.view.center() + glm::vec2(on_map * pixels_per_radian);
    canvas.handles.push_back(std::move(handle));
  }
}

void draw_cursor(const Canvas& canvas, const glm::dvec3& cursor) {
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 arm(0.0);
    arm[axis] = canvas.pixel_length(cursor) * canvas.ui.px(16);
    canvas.line(cursor - arm, cursor + arm, colors::axes[axis]);
  }
}

void paint(Ui& ui, const Handle& handle, bool hot) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float radius = ui.px(hot ? 7 : 5);
  const Rect box = Rect{handle.place, handle.place}.inset(-radius);
  if (handle.shape == Shape::ring) {
    list.AddCircleFilled(im(handle.place), radius + ui.px(7), outline);
    list.AddCircle(im(handle.place), radius + ui.px(5), handle.color, 0, ui.px(2));
  } else {
    const float rounding = handle.shape == Shape::dot ? 2 * radius : ui.px(1);
    list.AddRectFilled(im(box.low - ui.px(2)), im(box.high + ui.px(2)), outline, rounding);
    list.AddRectFilled(im(box.low), im(box.high), handle.color, rounding);
  }
  if (!handle.label.empty()) ui.caption(handle.place, {0.5F, 0.5F}, handle.label, handle.color);
  ui.mark(handle.name, box);
}

}  // namespace

void move_crop_face(Crop& crop, int axis, bool high, double fraction) {
  constexpr double thinnest = 1e-3;
  if (high) {
    crop.high[axis] = std::min(std::max(fraction, crop.low[axis] + thinnest), 1.0);
  } else {
    crop.low[axis] = std::max(std::min(fraction, crop.high[axis] - thinnest), 0.0);
  }
}

ImU32 shade_of(const Star& star) {
  const glm::dvec3 color = star.temperature ? black_body_color(*star.temperature) : star.color;
  return packed(glm::sqrt(color / std::max({color.x, color.y, color.z, 1e-9})));
}

bool Handles::draw(Ui& ui, Workspace& work, const Rect& view) {
  Scene& scene = work.scene();
  Settings& settings = work.settings;
  Canvas canvas{ui, scene, work.volume(), view};
  if (settings.slices) draw_cursor(canvas, settings.cursor);
  if (settings.tab == Tab::clip) add_clipping(canvas, scene, settings.plane);
  if (settings.tab == Tab::light && is_star_lit(scene)) {
    (stars_are_lamps(scene) ? add_lamps : add_stars)(canvas, scene.stars, settings.star);
  }

  // Of handles that overlap, the first is on top.
  std::ranges::stable_partition(canvas.handles, &Handle::selected);
  // A ring is taken by its rim, so that a dot within it can still be reached.
  const auto distance = [&](const Handle& handle) {
    const float from_center = glm::distance(handle.place, mouse());
    return handle.shape == Shape::ring ? std::max(from_center - ui.px(5), ui.px(4)) : from_center;
  };
  auto hot = std::ranges::min_element(canvas.handles, {}, distance);
  const auto none = canvas.handles.end();
  if (hot != none && (!ImGui::IsItemHovered() || distance(*hot) > ui.px(11))) hot = none;

  if (!ImGui::IsItemActive()) held_.clear();
  if (ImGui::IsItemClicked(ImGuiMouseButton_Left) && hot != none) held_ = hot->name;
  if (ImGui::IsItemActive()) hot = std::ranges::find(canvas.handles, held_, &Handle::name);
  if (hot != none) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (hot != none && !held_.empty()) hot->drag(mouse_motion());
  for (auto handle = none; handle != canvas.handles.begin();) {
    --handle;
    paint(ui, *handle, handle == hot);
  }
  return !held_.empty();
}

}  // namespace volrender::viewer
