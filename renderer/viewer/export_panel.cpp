#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "renderer/scene/defaults.hpp"
#include "renderer/viewer/panels.hpp"

namespace volrender::viewer {
namespace {

void draw_background(Ui& ui, Scene& scene) {
  constexpr glm::dvec4 usual[] = {{0.0, 0.0, 0.0, 1.0}, {1.0, 1.0, 1.0, 1.0}, {0.0, 0.0, 0.0, 0.0}};
  const std::string names[] = {"Black", "White", "Transparent"};
  const auto current = std::ranges::find(usual, scene.background) - std::begin(usual);
  if (const auto pressed = ui.segments(names, static_cast<int>(current)))
    set_background(scene, usual[*pressed]);
  glm::dvec3 color(scene.background);
  if (ui.color("Other colour", color)) set_background(scene, {color, 1.0});
}

void draw_size(Ui& ui, Workspace& work) {
  Settings& settings = work.settings;
  glm::ivec2& size = settings.export_size;
  const glm::dvec2 view(work.scene().size);
  const auto side = [](double pixels) {
    return std::clamp(static_cast<int>(std::lround(pixels)), 1, largest_picture_side);
  };
  const glm::ivec2 before = size;
  ui.label("Width, height");
  ui.next_unlabelled(ui.share(2));
  ui.integers("Width", {&size.x, 1}, 1, largest_picture_side);
  ImGui::SameLine();
  ui.next_unlabelled(ui.share(1));
  ui.integers("Height", {&size.y, 1}, 1, largest_picture_side);
  // Typing a height asks for a shape of one's own.
  if (size.y != before.y) settings.export_follows_view = false;
  ui.toggle("Same shape as the window", settings.export_follows_view);
  if (settings.export_follows_view) size.y = side(size.x * view.y / view.x);
  ui.note(fmt::format("{:.1f} × {:.1f} cm at 300 dpi", size.x * 2.54 / 300, size.y * 2.54 / 300));
  int& rays = work.scene().supersampling;
  ui.slider("Supersampling", rays, 1, most_supersampling, fmt::format("%d × {} rays a pixel", rays).c_str());
}

}  // namespace

void draw_export_panel(Ui& ui, Workspace& work) {
  Annotations& annotations = work.scene().annotations;
  ui.section("Annotations");
  ui.toggle("Scale bar", annotations.scale_bar);
  ui.toggle("Colour bar", annotations.color_bar);
  ui.toggle("Orientation marker", annotations.orientation_marker);
  ui.section("Background");
  draw_background(ui, work.scene());
  ui.section("Size");
  draw_size(ui, work);

  ImGui::BeginDisabled(work.view.has_tasks());
  ImGui::Spacing();
  if (ui.button("Export a picture…", ui.share(1), true)) work.ask_to_export_picture();
  ui.note("A PNG holds its scene: drop it on the window to get this view back.");
  Settings& settings = work.settings;
  const bool series = work.volume().frames > 1;
  ui.section(series ? "Movie" : "Turntable");
  ui.integers("Pictures", {&settings.movie_frames, 1}, 1, 100000);
  if (series) {
    // A movie needs one of the two.
    if (ui.toggle("Turn once around", settings.movie_turns))
      settings.movie_plays_time |= !settings.movie_turns;
    if (ui.toggle("Play the time series", settings.movie_plays_time))
      settings.movie_turns |= !settings.movie_plays_time;
  }
  if (ui.button("Export a movie…", ui.share(1))) work.ask_to_export_movie();
  ImGui::EndDisabled();
}

}  // namespace volrender::viewer
