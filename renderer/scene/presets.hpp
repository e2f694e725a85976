#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "renderer/scene/looks.hpp"

namespace volrender {

std::vector<PresetInfo> presets();

/// Of the presets and then the colour maps.
std::vector<std::string_view> preset_names();

/// Whether `name` is the path of a preset, and not a built-in one.
bool is_preset_file(const std::string& name);

/// Whether the file holds a preset, where its name alone may be that of a scene.
bool holds_preset(const std::filesystem::path& path);

/// Sets the scene's transfer function number `index`. `name` is a preset, a colour map, or the path of a
/// ParaView colour map (.json) or a 3D Slicer volume property (.vp). Throws an Error for anything else.
void apply_preset(Scene& scene, const Volume& volume, const std::string& name, int index = 0);

}  // namespace volrender
