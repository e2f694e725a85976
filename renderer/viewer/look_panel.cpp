#include <algorithm>

#include <fmt/core.h>

#include "renderer/scene/channels.hpp"
#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/dust.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/viewer/panels.hpp"

namespace volrender::viewer {
namespace {

void draw_mode(Ui& ui, Workspace& work) {
  Scene& scene = work.scene();
  const std::string names[] = {"Composite", "Maximum projection", "Minimum projection",
                               "Average",   "Isosurface",         "Nebula"};
  if (const auto mode = ui.choice("Mode", names, static_cast<int>(scene.mode))) {
    work.attempt([&] { set_mode(scene, work.volume(), static_cast<Mode>(*mode)); });
    if (const auto note = dust_note(work.volume(), scene)) work.tell(*note);
  }
  if (scene.mode != Mode::iso) return;
  const Distribution& values = work.distribution(scene.transfers.front().channel);
  ui.number("Iso value", scene.iso_value, (values.percentile(99.9) - values.percentile(0.1)) / 500);
}

std::string name_of_channel(const Volume& volume, int channel) {
  const bool named = !volume.channel_names.empty() && !volume.channel_names[channel].empty();
  return named ? fmt::format("{}: {}", channel, volume.channel_names[channel])
               : fmt::format("Channel {}", channel);
}

/// Chooses which channels are shown, and which of their transfer functions is edited.
void draw_channels(Ui& ui, Workspace& work) {
  std::vector<Transfer>& transfers = work.scene().transfers;
  int& edited = work.settings.transfer;
  const auto shown = [&](int channel) { return std::ranges::find(transfers, channel, &Transfer::channel); };
  if (ui.begin_menu("Channels", fmt::format("{} of {} shown", transfers.size(), work.volume().channels))) {
    for (int channel = 0; channel < work.volume().channels; ++channel) {
      const auto transfer = shown(channel);
      const bool on = transfer != transfers.end();
      if (!ui.item((on ? "Hide " : "Show ") + name_of_channel(work.volume(), channel), on)) continue;
      if (on && transfers.size() > 1) {
        transfers.erase(transfer);
      } else if (!on && transfers.size() < most_transfers) {
        work.attempt(
            [&] { transfers.push_back(default_transfer(work.volume(), channel, work.scene().mode)); });
        edited = most_transfers;
      } else {
        work.tell(fmt::format("From 1 to {} channels can be shown at once.", most_transfers));
      }
    }
    ImGui::EndCombo();
  }
  edited = std::min(edited, static_cast<int>(transfers.size()) - 1);
  std::vector<std::string> names;
  names.reserve(transfers.size());
  for (const Transfer& transfer : transfers)
    names.push_back(name_of_channel(work.volume(), transfer.channel));
  edited = ui.segments(names, edited).value_or(edited);
  if (const auto note = channel_note(work.scene())) ui.note(*note, colors::caution);
}

void use_preset(Workspace& work, const std::string& preset) {
  work.attempt([&] { apply_preset(work.scene(), work.volume(), preset, work.settings.transfer); });
}

void draw_presets(Ui& ui, Workspace& work) {
  ui.next_unlabelled(ui.share(2));
  if (ui.begin_menu("Preset", "Preset")) {
    std::vector<PresetInfo> listed = presets();
    if (work.volume().modality != Modality::ct) std::ranges::stable_sort(listed, {}, &PresetInfo::hounsfield);
    for (const PresetInfo& preset : listed) {
      if (ui.item(std::string(preset.name))) use_preset(work, std::string(preset.name));
      ui.tooltip(std::string(preset.description));
    }
    ImGui::Separator();
    if (ui.item("From a file…")) {
      work.chooser.ask(
          {.title = "Open a ParaView colour map (.json) or a 3D Slicer volume property (.vp)",
           .answer = [&work](const std::filesystem::path& path) { use_preset(work, path.string()); }});
    }
    ImGui::EndCombo();
  }
  ImGui::SameLine();
  ui.next_unlabelled(ui.share(1));
  if (ui.begin_menu("Colour map", "Colour map")) {
    for (const std::string_view name : color_map_names()) {
      if (ui.item(std::string(name))) use_preset(work, std::string(name));
      Rect row = last_item().inset(ui.px(5));
      paint_colors(color_map(name), {0.0, 1.0}, row.cut_right(ui.px(52)));
    }
    ImGui::EndCombo();
  }
}

void draw_gradient_opacity(Ui& ui, Transfer& transfer, const Volume& volume) {
  const double steep = std::max(window_of(transfer).width(), 1e-30) / volume.geometry.smallest_spacing();
  bool on = transfer.gradient_opacity.has_value();
  if (ui.toggle("Gradient opacity", on)) {
    transfer.gradient_opacity = on ? std::optional(GradientOpacity{0.0, steep / 10}) : std::nullopt;
  }
  ui.tooltip("Clears even regions, so that the boundaries between them show");
  if (!on) return;
  GradientOpacity& ramp = *transfer.gradient_opacity;
  ui.number("Clear below", ramp.low, steep / 2000, 0.0, ramp.high * 0.999);
  ui.number("Full above", ramp.high, steep / 2000, ramp.low + steep * 1e-4);
}

/// As a colour and a strength, of which 1 is full white where the dust is thick.
void draw_emission(Ui& ui, glm::dvec3& emission, double exposure) {
  const double peak = std::max({emission.r, emission.g, emission.b});
  double strength = peak * exposure;
  const glm::dvec3 hydrogen_pink(1.0, 0.25, 0.35);
  glm::dvec3 color = peak > 0.0 ? emission / peak : hydrogen_pink;
  bool changed = ui.slider("Glow", strength, 0.0, 1.0, "%.3f");
  if (peak > 0.0) changed |= ui.color("Glow colour", color);
  if (changed && exposure > 0.0) emission = color * strength / exposure;
}

void draw_dust(Ui& ui, Dust& dust) {
  ui.section("Dust");
  ui.magnitude("Extinction", dust.extinction);
  ui.slider("Albedo", dust.albedo, 0.0, 1.0);
  ui.slider("Anisotropy g", dust.g, -0.95, 0.95);
  ui.slider("Reddening Rv", dust.rv, 2.0, 6.0, "%.1f");
}

}  // namespace

void draw_look_panel(Ui& ui, Workspace& work, TransferEditor& editor) {
  Scene& scene = work.scene();
  draw_mode(ui, work);
  if (scene.mode == Mode::nebula) {
    draw_dust(ui, scene.dust);
    draw_emission(ui, scene.dust.emission, scene.exposure);
  } else {
    ui.section("Transfer function");
    work.settings.transfer = std::min(work.settings.transfer, static_cast<int>(scene.transfers.size()) - 1);
    if (work.volume().channels > 1) draw_channels(ui, work);
    draw_presets(ui, work);
    Transfer& transfer = scene.transfers[work.settings.transfer];
    editor.draw(ui, transfer, work.distribution(transfer.channel));
    draw_gradient_opacity(ui, transfer, work.volume());
  }

  ui.section("Picture");
  ui.slider("Density", scene.density, 0.01, 100.0, "%.2f", ImGuiSliderFlags_Logarithmic);
  ui.slider("Brightness", scene.brightness, 0.1, 10.0, "%.2f", ImGuiSliderFlags_Logarithmic);
  ui.slider("Step", scene.step, 0.1, 4.0, "%.2f voxels", ImGuiSliderFlags_Logarithmic);
  bool smooth = scene.interpolation == Interpolation::linear;
  if (ui.toggle("Interpolate between voxels", smooth)) {
    scene.interpolation = smooth ? Interpolation::linear : Interpolation::nearest;
  }
  if (ui.button("Voxel spacing and series…", ui.share(1)))
    work.reading = {scene.volume, scene.read_options, work.volume().geometry.spacing()};
}

}  // namespace volrender::viewer
