#include "renderer/viewer/bars.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "renderer/scene/camera.hpp"
#include "renderer/viewer/commands.hpp"

namespace volrender::viewer {
namespace {

constexpr ImGuiWindowFlags bar_flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// Lays tools out in a row.
struct Tools {
  Ui& ui;

  bool add(const char* icon, const std::string& name, bool lit = false, bool enabled = true) const {
    const bool pressed = ui.tool(icon, name, lit, enabled);
    ImGui::SameLine(0.0F, ui.px(2));
    return pressed;
  }

  void divide() const {
    const Rect last = last_item().inset(ui.px(4));
    const float x = last.high.x + ui.px(12);
    ImGui::GetWindowDrawList()->AddRectFilled({x, last.low.y}, {x + ui.px(1), last.high.y},
                                              colors::control_hovered);
    ImGui::SameLine(0.0F, ui.px(17));
  }
};

void list_drafts(Ui& ui, Workspace& work, std::size_t most) {
  for (std::size_t i = 0; i < std::min(most, work.drafts().size()); ++i) {
    const std::filesystem::path draft = work.drafts()[i];
    ImGui::PushID(draft.c_str());
    ImGui::AlignTextToFramePadding();
    if (ui.item(draft.stem().string(), false, ui.share(1) - ui.px(36))) work.open(draft);
    ImGui::SameLine();
    if (ui.tool(icons::trash, "Discard these edits")) work.discard_draft(draft);
    ImGui::PopID();
  }
}

void draw_file_tools(const Tools& tools, Workspace& work) {
  if (tools.add(icons::open, "Open (Ctrl+O)")) work.ask_to_open();
  if (tools.add(icons::save, "Save the scene (Ctrl+S)", false, !work.empty())) work.save();
  if (tools.add(icons::history, "Unsaved edits from earlier", false, !work.drafts().empty())) {
    ImGui::OpenPopup("drafts");
  }
  tools.divide();
  if (tools.add(icons::undo, "Undo (Ctrl+Z)", false, work.document.can_undo())) work.document.undo();
  if (tools.add(icons::redo, "Redo (Ctrl+Y)", false, work.document.can_redo())) work.document.redo();
}

void draw_view_tools(const Tools& tools, Workspace& work) {
  constexpr const char* marks[] = {"A", "P", "L", "R", "S", "I", "+X", "-X", "+Y", "-Y", "+Z", "-Z"};
  const std::size_t first = work.volume().anatomical ? 0 : 6;
  tools.divide();
  for (std::size_t i = first; i < first + 6; ++i) {
    if (tools.add(marks[i], fmt::format("View from {}", view_names[i]))) look_from(work, view_names[i]);
  }
  tools.divide();
  Settings& settings = work.settings;
  const bool flat = work.scene().camera.projection == Projection::orthographic;
  if (tools.add(icons::fit, "Fit the volume (F)")) fit_view(work);
  if (tools.add(icons::cube, "Orthographic (O)", flat)) toggle_projection(work.scene());
  if (tools.add(icons::slices, "Slices (V)", settings.slices)) settings.slices = !settings.slices;
  if (tools.add(icons::gauge, "Timing overlay (H)", settings.overlay)) settings.overlay = !settings.overlay;
  if (tools.add(icons::camera, "Screenshot (F12)")) work.screenshot();
}

std::string summary_of(const Volume& volume) {
  const glm::dvec3 spacing = volume.geometry.spacing();
  std::string text = fmt::format("{} × {} × {} voxels of {:.3g} × {:.3g} × {:.3g} {}", volume.dims.x,
                                 volume.dims.y, volume.dims.z, spacing.x, spacing.y, spacing.z, volume.unit);
  if (volume.channels > 1) text += fmt::format("   ·   {} channels", volume.channels);
  if (volume.frames > 1) text += fmt::format("   ·   {} frames", volume.frames);
  return text;
}

void draw_progress(Ui& ui, const std::string& title, double fraction, const std::function<void()>& cancel) {
  ImGui::PushID(title.c_str());
  ui.note(title, colors::text);
  ImGui::ProgressBar(static_cast<float>(fraction), {-ui.px(76), 0.0F});
  ImGui::SameLine();
  if (ui.button("Cancel", ui.share(1))) cancel();
  ImGui::PopID();
}

/// Returns whether the notice should go.
bool draw_notice(Ui& ui, const Notice& notice) {
  const float close_at = ImGui::GetCursorPosX() + ui.share(1) - ui.px(24);
  ImGui::PushID(notice.text.c_str());
  ImGui::PushTextWrapPos(close_at);
  ImGui::AlignTextToFramePadding();
  ui.text(notice.text, notice.error ? colors::bad : colors::text);
  ImGui::PopTextWrapPos();
  ImGui::SameLine(close_at);
  bool done = ui.tool(icons::close, "Dismiss");
  if (notice.accept && ui.button(notice.offer, 0.0F, true)) {
    notice.accept();
    done = true;
  }
  ImGui::PopID();
  return done;
}

void center(float width) { ImGui::SetCursorPosX((ImGui::GetWindowWidth() - width) / 2); }

void centered_text(Ui& ui, const char* words, ImU32 color, ImFont* font) {
  ImGui::PushFont(font);
  center(ImGui::CalcTextSize(words).x);
  ImGui::PopFont();
  ui.text(words, color, font);
}

}  // namespace

void draw_toolbar(Ui& ui, Workspace& work, const Rect& rect) {
  ui.begin_area("Toolbar", rect, {8, 7}, bar_flags);
  const Tools tools{ui};
  draw_file_tools(tools, work);
  if (!work.empty()) draw_view_tools(tools, work);
  ImGui::SameLine(rect.size().x - ui.px(38));
  if (tools.add(icons::help, "Keys and mouse (F1)")) work.settings.help = true;

  ImGui::SetNextWindowSize({ui.px(340), 0.0F});
  if (ui.begin_popup("drafts")) {
    list_drafts(ui, work, 20);
    ImGui::EndPopup();
  }
  ImGui::End();
}

void draw_status_bar(Ui& ui, Workspace& work, const Rect& rect, const std::string& probe) {
  ui.begin_area("Status bar", rect, {0, 0}, bar_flags);
  ui.mark("Status bar", rect);
  const glm::vec2 margin(ui.px(12), 0.0F);
  if (!work.empty()) {
    ui.caption(rect.at({0.0F, 0.5F}) + margin, {0.0F, 0.5F},
               probe.empty() ? summary_of(work.volume()) : probe, probe.empty() ? colors::dim : colors::text);
    const LiveView& view = work.view;
    std::string state = view.exact() ? "Exact" : "Refining: not yet exact";
    if (!view.exact() && !view.has_tasks() && view.fraction_done() > 0.0) {
      state += fmt::format(", {:.0f}%", 100.0 * view.fraction_done());
    }
    if (view.exact() && view.frame().level) state = "One level alone";
    if (!view.failure().empty()) state = "Not drawn";
    ui.caption(rect.at({1.0F, 0.5F}) - margin, {1.0F, 0.5F},
               fmt::format("{}   ·   {} × {}", state, work.scene().size.x, work.scene().size.y),
               view.exact() ? colors::dim : colors::caution);
  }
  ImGui::End();
}

void draw_time_bar(Ui& ui, Workspace& work, const Rect& rect) {
  ui.begin_area("Time bar", rect, {8, 7}, bar_flags);
  Settings& settings = work.settings;
  if (ui.tool(settings.playing ? icons::pause : icons::play, "Play or pause (Space)", settings.playing)) {
    settings.playing = !settings.playing;
  }
  ImGui::SameLine();
  const int frames = work.volume().frames;
  ui.next_unlabelled(ui.share(1) - ui.px(126));
  ui.slider("Frame", work.scene().frame, 0, frames - 1,
            fmt::format("Frame %d of 0 to {}", frames - 1).c_str());
  ImGui::SameLine();
  ui.next_unlabelled(ui.share(1));
  ui.slider("Speed", settings.frames_per_second, 1.0, 60.0, "%.0f a second", ImGuiSliderFlags_Logarithmic);
  ImGui::End();
}

void draw_welcome(Ui& ui, Workspace& work, const Rect& rect) {
  ui.begin_area("Welcome", rect, {0, 0}, bar_flags | ImGuiWindowFlags_NoBackground);
  const Rect border = rect.inset(ui.px(24));
  ImGui::GetWindowDrawList()->AddRect(im(border.low), im(border.high), colors::control, ui.px(12), 0,
                                      ui.px(2));
  ImGui::SetCursorPosY(rect.size().y * 0.28F);
  centered_text(ui, "Drop a volume here", colors::text, ui.fonts().title);
  centered_text(ui, "DICOM, NIfTI, NRRD, TIFF, MRC, FITS, NumPy or raw; a folder of slices; a saved scene",
                colors::dim, ImGui::GetFont());
  ImGui::Dummy({0.0F, ui.px(10)});
  center(ui.px(180));
  if (ui.button("Choose a file…", ui.px(180), true)) work.ask_to_open();

  ImGui::Dummy({0.0F, ui.px(24)});
  center(ui.px(380));
  ImGui::BeginChild("more", {ui.px(380), -ui.px(36)});
  if (!work.examples.empty()) ui.section("Or try an example");
  const float width = ui.share(3);
  int column = 0;
  for (const auto& [name, path] : work.examples) {
    if (column++ % 3 != 0) ImGui::SameLine();
    if (ui.button(name, width)) work.open(path);
  }
  if (!work.drafts().empty()) ui.section("Unsaved edits from earlier");
  list_drafts(ui, work, 5);
  ImGui::EndChild();
  ImGui::End();
}

void draw_notices(Ui& ui, Workspace& work, const Rect& rect) {
  if (work.notices.empty() && !work.loader.busy() && !work.view.has_tasks()) return;
  ui.begin_card("Notices", {rect.high.x - ui.px(12), rect.low.y + ui.px(12)}, {1.0F, 0.0F}, 360);
  if (work.loader.busy()) {
    draw_progress(ui, "Opening " + work.loading(), work.loader.fraction_done(),
                  [&] { work.loader.cancel(); });
  }
  if (work.view.has_tasks()) {
    draw_progress(ui, "Writing " + work.writing(), work.view.fraction_done(),
                  [&] { work.view.cancel_task(); });
  }
  std::erase_if(work.notices, [&](const Notice& notice) { return draw_notice(ui, notice); });
  ImGui::End();
}

}  // namespace volrender::viewer
