#include <algorithm>

#include <fmt/core.h>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/stars.hpp"
#include "renderer/viewer/handles.hpp"
#include "renderer/viewer/panels.hpp"

namespace volrender::viewer {
namespace {

void draw_material(Ui& ui, Material& material) {
  ui.section("Material");
  ui.slider("Ambient", material.ambient, 0.0, 1.0);
  ui.slider("Diffuse", material.diffuse, 0.0, 1.0);
  ui.slider("Specular", material.specular, 0.0, 1.0);
  ui.slider("Shininess", material.shininess, 1.0, 256.0, "%.0f", ImGuiSliderFlags_Logarithmic);
}

/// A copy of the selected star, a sixth of a turn away about the camera's up.
Star star_beside(Star star, const Scene& scene, const Volume& volume) {
  const Camera turned =
      orbit({.position = star.position + 0.1 * volume.radius() * basis_of(scene.camera).right,
             .target = volume.center(),
             .up = scene.camera.up},
            60.0);
  star.position = turned.position;
  return star;
}

void draw_star_list(Ui& ui, Workspace& work) {
  std::vector<Star>& stars = work.scene().stars;
  int& selected = work.settings.star;
  const int count = static_cast<int>(stars.size());
  constexpr int columns = 8;
  const float width = ui.share(columns);
  for (int i = 0; i < count; ++i) {
    if (i % columns != 0) ImGui::SameLine();
    if (ui.button(std::to_string(i + 1), width, i == selected)) selected = i;
    Rect button = last_item();
    const Rect stripe = button.cut_bottom(ui.px(3));
    ImGui::GetWindowDrawList()->AddRectFilled(im(stripe.low), im(stripe.high), shade_of(stars[i]), ui.px(2));
  }

  ImGui::BeginDisabled(count >= most_stars);
  if (ui.button("Add a star", ui.share(2))) {
    stars.push_back(star_beside(stars[selected], work.scene(), work.volume()));
    selected = count;
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  ImGui::BeginDisabled(count == 1);
  if (ui.button("Remove this star", ui.share(1))) {
    stars.erase(stars.begin() + selected);
    selected = std::min(selected, count - 2);
  }
  ImGui::EndDisabled();
}

void draw_star(Ui& ui, Star& star, const Scene& scene, double volume_radius) {
  ui.vector("Position", star.position, volume_radius / 100);
  ui.magnitude("Luminosity", star.luminosity);
  bool black_body = star.temperature.has_value();
  if (ui.toggle("Colour by temperature", black_body)) {
    star.temperature = black_body ? std::optional(6500.0) : std::nullopt;
  }
  if (star.temperature) {
    ui.slider("Temperature", *star.temperature, 1500.0, 40000.0, "%.0f K", ImGuiSliderFlags_Logarithmic);
  } else {
    ui.color("Colour", star.color);
  }
  if (scene.lighting == Lighting::traced) ui.number("Radius", star.radius, volume_radius / 300, 0.0);
}

void draw_levels(Ui& ui, std::optional<int>& shown, int levels) {
  std::vector<std::string> names{"All"};
  for (int level = 0; level < levels; ++level) names.push_back(fmt::format("1:{}", 1 << level));
  ui.label("Show level");
  if (const auto pressed = ui.segments(names, shown ? std::min(*shown + 1, levels) : 0)) {
    shown = *pressed > 0 ? std::optional(*pressed - 1) : std::nullopt;
  }
}

void draw_stars(Ui& ui, Workspace& work) {
  Scene& scene = work.scene();
  ui.section("Stars");
  draw_star_count(ui, work);
  ui.magnitude("Exposure", scene.exposure);
  ui.toggle("Show the stars themselves", scene.show_stars);
  if (scene.stars.empty()) return;
  if (scene.mode != Mode::nebula && ui.button("Light from this viewpoint", ui.share(1))) {
    work.attempt([&] { set_star_count(scene, work.volume(), static_cast<int>(scene.stars.size())); });
  }

  work.settings.star = std::min(work.settings.star, static_cast<int>(scene.stars.size()) - 1);
  ui.section("Each star");
  draw_star_list(ui, work);
  draw_star(ui, scene.stars[work.settings.star], scene, work.volume().radius());
  ui.note(stars_are_lamps(scene)
              ? "Drag the markers in the view: the middle lights from the front, the inner "
                "circle from the side, and the outer from behind."
              : "Drag a star's marker in the view to move it.");
}

}  // namespace

void draw_star_count(Ui& ui, Workspace& work) {
  int count = static_cast<int>(work.scene().stars.size());
  if (ui.slider("Star count", count, 1, std::max(count, 16))) {
    work.attempt([&] { set_star_count(work.scene(), work.volume(), count); });
  }
}

void draw_light_panel(Ui& ui, Workspace& work) {
  Scene& scene = work.scene();
  const std::string lightings[] = {"None", "Headlight", "Stars", "Traced"};
  if (const auto lighting = ui.segments(lightings, static_cast<int>(scene.lighting))) {
    work.attempt([&] { set_lighting(scene, work.volume(), static_cast<Lighting>(*lighting)); });
  }
  if (scene.lighting == Lighting::traced) {
    double paths = scene.samples;
    if (ui.slider("Paths", paths, 1.0, 16384.0, "%.0f a pixel", ImGuiSliderFlags_Logarithmic)) {
      scene.samples = static_cast<int>(paths);
    }
  }
  if (scene.mode == Mode::nebula && scene.lighting == Lighting::stars) {
    const std::string methods[] = {"Single", "Multi-resolution", "Multiple"};
    if (const auto method = ui.choice("Scattering", methods, static_cast<int>(scene.scattering))) {
      scene.scattering = static_cast<Scattering>(*method);
    }
  }
  const int levels = work.view.frame().stats.levels;
  if (levels > 0) {
    draw_levels(ui, work.settings.level, levels);
  } else {
    work.settings.level.reset();
  }
  if (is_traced(scene) && scene.mode != Mode::nebula) ui.color("Sky", scene.sky);
  if (is_star_lit(scene)) draw_stars(ui, work);
  if (scene.lighting != Lighting::none && scene.mode != Mode::nebula) draw_material(ui, scene.material);
}

}  // namespace volrender::viewer
