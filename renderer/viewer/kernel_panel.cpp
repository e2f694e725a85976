#include <algorithm>

#include <fmt/core.h>

#include "renderer/backend/variants.hpp"
#include "renderer/viewer/commands.hpp"
#include "renderer/viewer/overlay.hpp"
#include "renderer/viewer/panels.hpp"

namespace volrender::viewer {
namespace {

void draw_styles(Ui& ui, Settings& settings, std::initializer_list<Style> styles) {
  std::vector<std::string> names;
  for (const Style style : styles) names.emplace_back(name_of(style));
  const auto current = std::ranges::find(styles, settings.variant.style) - styles.begin();
  if (const auto pressed = ui.segments(names, static_cast<int>(current))) {
    choose_style(settings, styles.begin()[*pressed]);
  }
}

void draw_variant_choice(Ui& ui, Settings& settings) {
  draw_styles(ui, settings, {Style::pragma, Style::macro, Style::function, Style::templated});
  std::vector<std::string> names;
  for (const int factor : unroll_factors) names.push_back(fmt::format("x{}", factor));
  const auto current =
      std::ranges::find(unroll_factors, settings.variant.unroll) - std::begin(unroll_factors);
  if (const auto pressed = ui.segments(names, static_cast<int>(current))) {
    choose_unroll(settings, unroll_factors[*pressed]);
  }
  draw_styles(ui, settings, {Style::automatic, Style::rolled, Style::compiler});
  draw_styles(ui, settings, {Style::baseline, Style::back_to_front});
}

void draw_inspection(Ui& ui, Workspace& work) {
  Settings& settings = work.settings;
  const std::string names[] = {"Picture", "Difference", "Samples"};
  if (const auto pressed = ui.segments(names, static_cast<int>(settings.inspection))) {
    settings.inspection = static_cast<Inspection>(*pressed);
    settings.overlay = true;
  }
  if (settings.inspection != Inspection::difference) return;
  if (ui.begin_menu("Against", label_of(usable(settings.rival, work.scene())))) {
    for (const Variant& variant : variants_for(work.scene())) {
      if (ui.item(label_of(variant), variant == settings.rival)) settings.rival = variant;
    }
    ImGui::EndCombo();
  }
}

void draw_rows(Ui& ui, Workspace& work) {
  struct Bar {
    bool stale;
    double ms;
    const Timings::Row* row;
  };
  std::vector<Bar> bars;
  for (const Timings::Row& row : work.view.timings().rows())
    bars.push_back({row.stale, row.median_ms(), &row});
  if (bars.empty()) return;
  std::ranges::sort(bars, {}, [](const Bar& bar) { return std::pair(bar.stale, bar.ms); });
  // The baseline is many times slower than the rest, and would leave them no room.
  const double longest_ms = std::min(std::ranges::max(bars, {}, &Bar::ms).ms, 2.5 * bars.front().ms);

  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0.0F, ui.px(1)});
  for (const Bar& bar : bars) {
    const Variant& variant = bar.row->variant;
    const std::string name = label_of(variant);
    if (ImGui::InvisibleButton(("Row " + name).c_str(), {ui.share(1), ui.px(19)})) {
      if (takes_factor(variant.style)) work.settings.unroll = variant.unroll;
      work.settings.variant = variant;
    }
    ui.mark("Row " + name);
    Rect track = last_item();
    const ImU32 ink = bar.stale                          ? colors::with_alpha(colors::dim, 140)
                      : variant == work.settings.variant ? colors::accent
                                                         : colors::text;
    ui.caption(track.cut_left(ui.px(94)).at({0.0F, 0.5F}), {0.0F, 0.5F}, name, ink);
    ui.caption(track.cut_right(ui.px(68)).at({1.0F, 0.5F}), {1.0F, 0.5F}, format_ms(bar.ms), ink);
    const ImU32 fill = bar.stale               ? colors::control
                       : &bar == &bars.front() ? colors::good
                                               : colors::accent_fill;
    ImGui::GetWindowDrawList()->AddRectFilled(
        im(track.at({0.0F, 0.2F})), im(track.at({std::min(bar.ms / longest_ms, 1.0), 0.8})), fill, ui.px(2));
    ui.tooltip(bar.stale ? "Timed before the scene or camera last changed"
                         : fmt::format("{:.2f} times the fastest; median of {} frames",
                                       bar.ms / bars.front().ms, bar.row->kernel_ms.size()));
  }
  ImGui::PopStyleVar();
}

}  // namespace

void draw_kernel_panel(Ui& ui, Workspace& work) {
  Settings& settings = work.settings;
  const bool stars = work.scene().lighting == Lighting::stars;
  ui.section(stars ? "Unrolling of the star loop" : "Unrolling of the march loop");
  draw_variant_choice(ui, settings);
  if (stars) draw_star_count(ui, work);

  ui.section("Show");
  draw_inspection(ui, work);

  ui.section("Kernel times");
  if (ui.button("Time continuously", ui.share(2), settings.pace == Pace::continuous)) {
    toggle_pace(settings, Pace::continuous);
  }
  ImGui::SameLine();
  if (ui.button("Race all variants", ui.share(1), settings.pace == Pace::race))
    toggle_pace(settings, Pace::race);
  draw_rows(ui, work);
}

}  // namespace volrender::viewer
