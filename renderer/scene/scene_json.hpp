#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// A scene file that has been checked. What it leaves out comes from its volume, which is not yet loaded.
struct SceneDescription {
  std::filesystem::path source;  ///< The file that it came from, for messages
  std::string json;
  std::filesystem::path volume;  ///< Ready to open; empty if the scene knows its volume only by the hash
  std::string volume_hash;       ///< Empty if not given
  ReadOptions read_options;
};

/// Throws an Error that names the source and the key at fault. Paths are relative to the source's folder.
SceneDescription parse_scene(std::string json, const std::filesystem::path& source);
SceneDescription load_scene(const std::filesystem::path& path);

/// Fills in what the description leaves out. `size` replaces the description's own.
Scene complete_scene(const SceneDescription& description, const Volume& volume,
                     const std::optional<glm::ivec2>& size = std::nullopt);

/// Changes one setting, given as in "material.specular=0.3" or "stars.0.luminosity=20". The value is JSON, or
/// bare text.
void edit_scene(Scene& scene, const Volume& volume, const std::string& assignment);

/// The complete scene, with the volume's path relative to `folder`.
std::string scene_to_json(const Scene& scene, const std::filesystem::path& folder);

/// The complete scene, with a hash in place of the volume's path.
std::string anonymous_scene_json(const Scene& scene, const std::string& volume_hash);

}  // namespace volrender
