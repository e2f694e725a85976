#pragma once

#include <optional>
#include <string>

#include "renderer/scene/json_text.hpp"
#include "renderer/scene/scene.hpp"

namespace volrender {

inline constexpr int scene_version = 1;

/// The keys of a scene file that are not fields of the Scene itself.
struct SceneExtras {
  std::optional<std::string> volume;
  std::optional<std::string> volume_hash;
  std::optional<std::string> preset;
  std::optional<std::string> view;
};

/// Changes what `json` gives and keeps the rest. Throws an Error that names the key at fault.
void read_scene_keys(const Json& json, Scene& scene, SceneExtras& extras);

Json write_scene_keys(Scene scene, SceneExtras extras);

}  // namespace volrender
