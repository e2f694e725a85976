#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender {

struct PresetInfo {
  std::string_view name;  ///< Followed by a zero byte, as is the description
  std::string_view description;
  bool hounsfield = false;  ///< Whether it is for CT; the others adapt to any data
};

std::vector<PresetInfo> presets();

/// Whether `name` is the path of a preset, and not a built-in one.
bool is_preset_file(const std::string& name);

/// Sets the scene's transfer function number `index`. `name` is a preset, a colour map, or the path of a
/// ParaView colour map (.json) or a 3D Slicer volume property (.vp). Throws an Error for anything else.
void apply_preset(Scene& scene, const Volume& volume, const std::string& name, int index = 0);

/// Each is followed by a zero byte.
std::vector<std::string_view> color_map_names();

/// The map over the values 0 to 1, fully opaque. Throws an Error for an unknown name.
Transfer color_map(std::string_view name);

/// Spreads a map over the transfer function's window, and keeps its opacities.
void apply_color_map(Transfer& transfer, Transfer map);

}  // namespace volrender
