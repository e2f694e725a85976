#include "renderer/cli/scene_changes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/presets.hpp"

namespace volrender {
namespace {

void choose_channels(const std::vector<int>& channels, const Volume& volume, Scene& scene) {
  std::vector<Transfer> chosen;
  for (const int channel : channels) {
    if (channel >= volume.channels) {
      throw UsageError(fmt::format("--channels names {}, but the volume's channels are 0 to {}", channel,
                                   volume.channels - 1));
    }
    const auto shown =
        std::find_if(scene.transfers.begin(), scene.transfers.end(),
                     [channel](const Transfer& transfer) { return transfer.channel == channel; });
    chosen.push_back(shown != scene.transfers.end() ? *shown : default_transfer(volume, channel, scene.mode));
  }
  scene.transfers = std::move(chosen);
}

void change_transfers(const SceneChanges& changes, const Volume& volume, Scene& scene) {
  if (!changes.channels.empty()) choose_channels(changes.channels, volume, scene);
  if (changes.color_maps.size() > scene.transfers.size()) {
    throw UsageError(fmt::format("--colormap names {} maps, but the channels shown are {}",
                                 changes.color_maps.size(), scene.transfers.size()));
  }
  for (std::size_t i = 0; i < scene.transfers.size(); ++i) {
    for (const std::string& preset : changes.presets)
      apply_preset(scene, volume, preset, static_cast<int>(i));
    if (changes.window) set_window(scene.transfers[i], *changes.window);
    if (i < changes.color_maps.size()) apply_color_map(scene.transfers[i], color_map(changes.color_maps[i]));
  }
  if (!changes.presets.empty() && changes.presets.back() != "auto")
    scene.iso_value = surface_value(scene.transfers.front());
}

void change_clipping(const SceneChanges& changes, const Volume& volume, Scene& scene) {
  if (changes.no_clip || changes.crop) scene.crop = changes.crop.value_or(Crop{});
  if (!changes.no_clip && changes.cuts.empty()) return;
  scene.clip_planes.clear();
  for (const std::string& side : changes.cuts)
    scene.clip_planes.push_back({volume.center(), side_named(side)});
  scene.cutaway = changes.cuts.size() > 1;
}

void change_camera(const SceneChanges& changes, const Volume& volume, Scene& scene) {
  if (changes.orthographic) scene.camera = with_projection(scene.camera, Projection::orthographic);
  if (changes.view) set_camera(scene, volume, standard_view(scene, volume, *changes.view));
  if (const auto& degrees = changes.orbit_degrees)
    set_camera(scene, volume, orbit(scene.camera, degrees->x, degrees->y));
  if (changes.zoom) scene.camera = zoom(scene.camera, *changes.zoom);
}

}  // namespace

void apply_changes(const SceneChanges& changes, const Volume& volume, Scene& scene) {
  if (changes.mode) set_mode(scene, volume, *changes.mode);
  change_transfers(changes, volume, scene);
  change_clipping(changes, volume, scene);
  change_camera(changes, volume, scene);
  if (changes.stars) {
    set_star_count(scene, volume, *changes.stars);
    if (!is_star_lit(scene)) scene.lighting = Lighting::stars;
  }
  if (changes.lighting) set_lighting(scene, volume, *changes.lighting);
  try {
    for (const std::string& assignment : changes.assignments) edit_scene(scene, volume, assignment);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace volrender
