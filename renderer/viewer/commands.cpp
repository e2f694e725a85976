#include "renderer/viewer/commands.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/viewer/window.hpp"

namespace volrender::viewer {
namespace {

constexpr double arrow_degrees = 10.0;

void handle_control_key(Workspace& work, int key, bool shift) {
  if (key == GLFW_KEY_S) shift ? work.ask_to_save() : work.save();
  if (key == GLFW_KEY_Z) shift ? work.document.redo() : work.document.undo();
  if (key == GLFW_KEY_Y) work.document.redo();
  if (key == GLFW_KEY_E) work.settings.tab = Tab::output;
}

void handle_view_key(Workspace& work, int key, bool shift) {
  constexpr std::string_view anatomical_keys = "APLRSI";
  const std::size_t side = key < 128 ? anatomical_keys.find(static_cast<char>(key)) : std::string_view::npos;
  if (side != std::string_view::npos) look_from(work, view_names[side]);
  if (key >= GLFW_KEY_X && key <= GLFW_KEY_Z) {
    look_from(work, view_names[6 + 2 * (key - GLFW_KEY_X) + (shift ? 1 : 0)]);
  }
  if (key == GLFW_KEY_F) fit_view(work);
  if (key == GLFW_KEY_O) toggle_projection(work.scene());
  if (key == GLFW_KEY_V) work.settings.slices = !work.settings.slices;
  if (key == GLFW_KEY_H) work.settings.overlay = !work.settings.overlay;
  if (key == GLFW_KEY_SPACE) work.settings.playing = !work.settings.playing && work.volume().frames > 1;
  if (key == GLFW_KEY_F12) work.screenshot();
}

void handle_kernel_key(Settings& settings, int key, bool shift) {
  if (key >= GLFW_KEY_0 && key < GLFW_KEY_0 + style_count) {
    choose_style(settings, static_cast<Style>(key - GLFW_KEY_0));
  } else if (key == GLFW_KEY_U) {
    constexpr auto count = std::ssize(unroll_factors);
    const auto current = std::ranges::find(unroll_factors, settings.unroll) - std::begin(unroll_factors);
    choose_unroll(settings, unroll_factors[(current + (shift ? count - 1 : 1)) % count]);
  } else if (key == GLFW_KEY_T) {
    toggle_pace(settings, shift ? Pace::race : Pace::continuous);
  } else {
    return;
  }
  settings.tab = Tab::kernels;
}

void handle_repeating_key(Workspace& work, int key) {
  Scene& scene = work.scene();
  if (key == GLFW_KEY_LEFT) scene.camera = orbit(scene.camera, arrow_degrees);
  if (key == GLFW_KEY_RIGHT) scene.camera = orbit(scene.camera, -arrow_degrees);
  if (key == GLFW_KEY_UP) scene.camera = orbit(scene.camera, 0.0, -arrow_degrees);
  if (key == GLFW_KEY_DOWN) scene.camera = orbit(scene.camera, 0.0, arrow_degrees);
}

struct HelpRow {
  const char* keys;  ///< Null for a heading
  const char* meaning;
};

constexpr HelpRow help_columns[2][17] = {{{nullptr, "View"},
                                          {"Drag, arrows", "Orbit"},
                                          {"Right or Shift drag", "Pan"},
                                          {"Wheel", "Zoom"},
                                          {"Ctrl drag", "Roll"},
                                          {"Double-click", "Centre there, or move the slices"},
                                          {"A  P  L  R  S  I", "Anterior, posterior and so on"},
                                          {"X  Y  Z", "From that axis; Shift: opposite"},
                                          {"F", "Fit the volume"},
                                          {"O", "Orthographic or perspective"},
                                          {"H", "Timing overlay"},
                                          {"Space   ,   .", "Play; previous, next frame"},
                                          {nullptr, "Slices"},
                                          {"V", "Show or hide"},
                                          {"Drag", "Move the cursor"},
                                          {"Wheel; Ctrl wheel", "Next slice; zoom"},
                                          {"Right drag", "Contrast and brightness"}},
                                         {{nullptr, "Files and edits"},
                                          {"Ctrl+O", "Open"},
                                          {"Ctrl+S", "Save the scene; Shift: save as"},
                                          {"Ctrl+E", "Export"},
                                          {"F12", "Screenshot"},
                                          {"Ctrl+Z", "Undo"},
                                          {"Ctrl+Y", "Redo"},
                                          {"Ctrl+Q", "Quit; unsaved edits are kept"},
                                          {"Delete", "Remove the selected point"},
                                          {"Ctrl click", "Type a slider's value"},
                                          {nullptr, "Kernels"},
                                          {"1  2  3  4", "pragma, macro, function, template"},
                                          {"5  6  7  8", "rolled, compiler, baseline, reversed"},
                                          {"0", "auto"},
                                          {"U", "Next unroll factor; Shift: previous"},
                                          {"T", "Time continuously"},
                                          {"Shift+T", "Race all variants"}}};

}  // namespace

void choose_style(Settings& settings, Style style) {
  settings.variant = {style, takes_factor(style) ? settings.unroll : 1};
}

void choose_unroll(Settings& settings, int unroll) {
  settings.unroll = unroll;
  choose_style(settings, takes_factor(settings.variant.style) ? settings.variant.style : Style::pragma);
}

void toggle_pace(Settings& settings, Pace pace) {
  settings.pace = settings.pace == pace ? Pace::on_change : pace;
}

void look_from(Workspace& work, std::string_view view_name) {
  set_camera(work.scene(), work.volume(), standard_view(work.scene(), work.volume(), view_name));
}

void fit_view(Workspace& work) {
  work.scene().camera = fit(work.scene().camera, work.volume(), work.scene().size);
}

void toggle_projection(Scene& scene) {
  const bool flat = scene.camera.projection == Projection::orthographic;
  scene.camera = with_projection(scene.camera, flat ? Projection::perspective : Projection::orthographic);
}

void handle_key(Workspace& work, Window& window, const KeyPress& press) {
  const int key = press.key;
  const bool shift = (press.mods & GLFW_MOD_SHIFT) != 0;
  const bool control = (press.mods & GLFW_MOD_CONTROL) != 0;
  if (control && key == GLFW_KEY_Q) window.close();
  if (key == GLFW_KEY_ESCAPE) {
    if (!work.settings.help && !work.asking()) work.notices.clear();
    work.settings.help = false;
    work.chooser.dismiss();
    work.reading.reset();
  }
  const bool for_desktop = (press.mods & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) != 0;
  if (for_desktop || work.asking() || ImGui::IsAnyItemActive()) return;

  if (key == GLFW_KEY_F1) work.settings.help = !work.settings.help;
  if (work.settings.help) return;
  if (control && key == GLFW_KEY_O) work.ask_to_open();
  if (work.empty()) return;
  if (control) {
    handle_control_key(work, key, shift);
    return;
  }
  handle_repeating_key(work, key);
  if (press.repeat) return;
  handle_view_key(work, key, shift);
  handle_kernel_key(work.settings, key, shift);
}

void handle_character(Workspace& work, char character) {
  if (work.asking() || ImGui::IsAnyItemActive()) return;
  if (character == '?') work.settings.help = !work.settings.help;
  if (work.settings.help || work.empty()) return;
  int& frame = work.scene().frame;
  const int frames = work.volume().frames;
  if (character == '.') frame = (frame + 1) % frames;
  if (character == ',') frame = (frame + frames - 1) % frames;
}

void draw_help(Ui& ui, Settings& settings) {
  if (!ui.begin_dialog("Help", settings.help, {780, 0})) return;
  ui.text("Keys and mouse", colors::text, ui.fonts().title);
  for (const auto& column : help_columns) {
    const bool first = &column == help_columns;
    if (!first) ImGui::SameLine(ui.px(410));
    ImGui::BeginGroup();
    for (const HelpRow& row : column) {
      if (row.keys == nullptr) {
        ui.text(row.meaning, colors::accent, ui.fonts().strong);
        continue;
      }
      ui.text(row.keys);
      ImGui::SameLine(ui.px(first ? 150 : 100));
      ui.text(row.meaning, colors::dim);
    }
    ImGui::EndGroup();
  }
  ImGui::Spacing();
  if (ui.button("Close", ui.share(1))) settings.help = false;
  ImGui::EndPopup();
}

}  // namespace volrender::viewer
