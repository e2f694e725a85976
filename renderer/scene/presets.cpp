#include "renderer/scene/presets.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>

#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/import.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

/// Presets that imitate X-ray film are black, and are meant for a white background.
void keep_visible(Scene& scene, const Transfer& transfer) {
  const glm::dvec3 background(scene.background);
  const bool hidden =
      std::all_of(transfer.points.begin(), transfer.points.end(),
                  [&](const TransferPoint& point) { return glm::distance(point.color, background) < 0.05; });
  if (hidden) scene.background = {1.0 - background, scene.background.a};
}

}  // namespace

std::vector<PresetInfo> presets() {
  std::vector<PresetInfo> infos{{"auto", "Chosen from the data"}};
  for (const Look& look : looks()) infos.push_back(look.info);
  return infos;
}

std::vector<std::string_view> preset_names() {
  std::vector<std::string_view> names;
  for (const PresetInfo& preset : presets()) names.push_back(preset.name);
  for (const std::string_view map : color_map_names()) names.push_back(map);
  return names;
}

bool is_preset_file(const std::string& name) {
  const std::string extension = extension_of(name);
  return extension == ".json" || extension == ".vp";
}

bool holds_preset(const std::filesystem::path& path) {
  if (extension_of(path) != ".json") return is_preset_file(path);
  return read_text_file(path).find("\"RGBPoints\"") != std::string::npos;
}

void apply_preset(Scene& scene, const Volume& volume, const std::string& name, int index) {
  Transfer& transfer = scene.transfers.at(index);
  const int channel = transfer.channel;
  if (is_preset_file(name)) {
    if (extension_of(name) == ".vp") {
      import_slicer_property(name, scene, transfer);
    } else {
      import_paraview_map(name, transfer);
    }
    return keep_visible(scene, transfer);
  }
  if (name == "auto" || look_named(name) != nullptr) {
    const Survey survey = survey_of(volume, channel);
    const Look& look = name == "auto" ? automatic_look(survey) : *look_named(name);
    transfer = name == "auto" ? default_transfer(volume, channel, scene.mode) : look.make(survey, volume);
    transfer.channel = channel;
    scene.interpolation = look.info.name == "labels" ? Interpolation::nearest : Interpolation::linear;
    // A material of the user's own stays.
    if (std::ranges::count(looks(), scene.material, &Look::material) > 0) scene.material = look.material;
    set_background(scene, scene.background);
    return;
  }
  if (std::ranges::count(color_map_names(), name) > 0) return apply_color_map(transfer, color_map(name));
  throw Error(
      fmt::format("there is no preset \"{}\"; use a ParaView .json file, a 3D Slicer .vp file, or one of {}",
                  name, fmt::join(preset_names(), ", ")));
}

}  // namespace volrender
