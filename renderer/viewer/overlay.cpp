#include "renderer/viewer/overlay.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "renderer/backend/variants.hpp"
#include "renderer/viewer/transfer_editor.hpp"

namespace volrender::viewer {
namespace {

void draw_graph(Ui& ui, const std::deque<Timings::Sample>& frames) {
  ImGui::Dummy({ui.share(1), ui.px(40)});
  const Rect plot = last_item();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(plot.low), im(plot.high), colors::with_alpha(colors::canvas, 200), ui.px(3));

  // One slow frame, such as the first, must not flatten the rest.
  std::vector<double> times;
  times.reserve(frames.size());
  for (const Timings::Sample& sample : frames) times.push_back(sample.frame_ms);
  std::ranges::sort(times);
  const double top_ms = 1.25 * times[times.size() * 9 / 10];

  constexpr float width = 1.0F / Timings::frames_kept;
  float x = 1.0F - width * static_cast<float>(frames.size());
  for (const Timings::Sample& sample : frames) {
    const auto bar = [&](double ms, ImU32 color) {
      const double height = std::clamp(ms / top_ms, 0.03, 1.0);
      list.AddRectFilled(im(plot.at({x, 1.0 - height})), im(plot.at({x + width, 1.0F})), color);
    };
    bar(sample.frame_ms, colors::control_hovered);
    bar(sample.kernel_ms, colors::accent);
    x += width;
  }
}

void draw_time(Ui& ui, const char* name, double ms, ImU32 color) {
  ImGui::BeginGroup();
  ui.text(name, colors::dim, ui.fonts().small);
  ui.text(format_ms(ms), color, ui.fonts().strong);
  ImGui::EndGroup();
}

void draw_cautions(Ui& ui, Workspace& work) {
  const Scene& scene = work.scene();
  const Variant& chosen = work.settings.variant;
  const bool star_loop = scene.lighting == Lighting::stars && !scene.stars.empty();
  if (usable(chosen, scene) != chosen) {
    ui.note(fmt::format("This scene has no {}, so auto draws it.", label_of(chosen)), colors::caution);
  } else if (star_loop && chosen.unroll > std::ssize(scene.stars)) {
    ui.note(fmt::format("The factor, {}, exceeds the star count, {}: only the remainder loop runs.",
                        chosen.unroll, scene.stars.size()),
            colors::caution);
    ui.mark("Factor caution");
  }
}

void draw_legend(Ui& ui, const Frame& frame, Inspection inspection) {
  ui.note(frame.finding, colors::text);
  ImGui::Dummy({ui.share(1), ui.px(8)});
  const Rect bar = last_item();
  paint_colors(heat_map(), {0.0, 1.0}, bar);
  ui.text("0", colors::dim, ui.fonts().small);
  const char* unit = inspection == Inspection::samples ? " samples" : "/255";
  ui.caption({bar.high.x, last_item().low.y}, {1.0F, 0.0F},
             fmt::format("{}{}", std::max(frame.peak, 1.0), unit));
}

}  // namespace

std::string format_ms(double ms) {
  return fmt::format("{:.{}f} ms", ms, ms < 1 ? 3 : ms < 10 ? 2 : ms < 100 ? 1 : 0);
}

void draw_overlay(Ui& ui, Workspace& work, const Rect& rect) {
  const LiveView& view = work.view;
  const std::deque<Timings::Sample>& frames = view.timings().frames();
  if (frames.empty()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui.px(6), ui.px(3)});
  ui.begin_card("Overlay", rect.low + ui.px(12), {0.0F, 0.0F}, 236);

  const std::string drawn = label_of(view.frame().stats.variant);
  const bool automatic = usable(work.settings.variant, work.scene()).style == Style::automatic;
  std::string title = automatic ? "auto: " + drawn : drawn;
  if (is_traced(work.scene())) title = "Path tracer";
  if (work.settings.pace == Pace::race) title = "All variants in turn";
  ui.text(title, colors::text, ui.fonts().strong);
  ImGui::Spacing();
  draw_time(ui, view.coarse() ? "Kernel, coarse" : "Kernel", frames.back().kernel_ms, colors::accent);
  ImGui::SameLine(ui.px(124));
  draw_time(ui, "Whole frame", frames.back().frame_ms, colors::text);
  draw_graph(ui, frames);

  ImGui::Spacing();
  ui.note(view.device().name);
  if (view.interop()) {
    ui.note("CUDA-GL interop", colors::good);
  } else if (view.device().backend == Backend::cuda) {
    ui.note("Host copy: " + view.why_copied(), colors::caution);
  } else {
    ui.note("CPU back end, host copy");
    if (!view.device().why_not_cuda.empty()) ui.tooltip(view.device().why_not_cuda);
  }
  draw_cautions(ui, work);
  if (!view.frame().finding.empty()) draw_legend(ui, view.frame(), work.settings.inspection);
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace volrender::viewer
