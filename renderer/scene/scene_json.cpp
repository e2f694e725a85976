#include "renderer/scene/scene_json.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/exposure.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/scene_keys.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/scene/transfer.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

template <class Action>
auto naming(const std::string& source, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", source, error.what()));
  }
}

/// Checks what only the whole scene and its volume can tell.
void check_scene(const Scene& scene, const Volume& volume) {
  if (scene.frame >= volume.frames) {
    throw Error(
        fmt::format("frame is {}, but the volume's frames are 0 to {}", scene.frame, volume.frames - 1));
  }
  for (const Transfer& transfer : scene.transfers) {
    if (transfer.channel < volume.channels) continue;
    throw Error(fmt::format("transfer.channel is {}, but the volume's channels are 0 to {}", transfer.channel,
                            volume.channels - 1));
  }
  const Camera& camera = scene.camera;
  if (camera.position == camera.target) throw Error("camera.position and camera.target must differ");
  const glm::dvec3 right =
      glm::cross(glm::normalize(camera.target - camera.position), glm::normalize(camera.up));
  if (!(glm::length(right) > 1e-9)) throw Error("camera.up must not be zero or along the line of sight");
}

/// Reads the keys over a complete scene, and supplies what their changes need.
void apply_keys(const Json& json, const fs::path& folder, Scene& scene, const Volume& volume) {
  SceneExtras extras;
  read_scene_keys(json, scene, extras);
  for (std::size_t i = 0; i < scene.transfers.size(); ++i) {
    Transfer& transfer = scene.transfers[i];
    if (transfer.unit_distance == 0.0) transfer.unit_distance = volume.geometry.smallest_spacing();
    const auto list = json.find("transfer");
    if (list != json.end() && list->is_array() && !(*list)[i].contains("channel"))
      transfer.channel = static_cast<int>(i);
  }
  check_scene(scene, volume);
  if (extras.preset) {
    apply_preset(scene, volume,
                 is_preset_file(*extras.preset) ? (folder / *extras.preset).string() : *extras.preset);
  }
  if (extras.view) set_camera(scene, volume, standard_view(scene, volume, *extras.view));
}

Scene complete(const Json& json, const fs::path& folder, const Volume& volume,
               const std::optional<glm::ivec2>& size) {
  Scene given;
  SceneExtras extras;
  read_scene_keys(json, given, extras);
  given.size = size.value_or(given.size);
  const auto has = [&json](const char* key) { return json.contains(key); };

  Scene scene = default_scene(volume, given.size, given.mode);
  if (has("transfer") || has("camera")) {
    // A script that sets these gets no cut-away, and for its own transfer function no light, unless it asks.
    const Scene first = scene;
    scene = {.mode = first.mode,
             .transfers = first.transfers,
             .iso_value = first.iso_value,
             .dust = first.dust,
             .show_stars = first.show_stars,
             .camera = fit(first.camera, volume, given.size),
             .stop_opacity = first.stop_opacity};
    if (!has("transfer")) scene.interpolation = first.interpolation;
    if (!has("transfer") && !has("lighting") && !has("material")) scene.material = first.material;
    if (!has("transfer") || scene.mode == Mode::nebula) scene.lighting = first.lighting;
  }
  set_background(scene, given.background);
  if (has("clip_planes")) scene.cutaway = false;
  if (!given.stars.empty()) scene.lighting = Lighting::stars;
  scene.size = given.size;
  Json keys = json;
  keys.erase("size");
  apply_keys(keys, folder, scene, volume);

  if (!has("iso_value") && (has("transfer") || has("preset")))
    scene.iso_value = surface_value(scene.transfers.front());
  if (!has("stars")) scene.stars = is_star_lit(scene) ? default_stars(scene, volume) : std::vector<Star>{};
  if (!has("exposure"))
    scene.exposure =
        scene.stars.empty() && scene.mode != Mode::nebula ? given.exposure : default_exposure(scene, volume);
  return scene;
}

std::string to_text(const Scene& scene, const SceneExtras& extras) {
  try {
    return format_json(write_scene_keys(scene, extras)) + "\n";
  } catch (const Json::type_error&) {
    throw Error(fmt::format("{}: a scene cannot hold this path, which is not UTF-8; rename it",
                            scene.volume.string()));
  }
}

}  // namespace

SceneDescription parse_scene(std::string json, const fs::path& source) {
  const Json keys = parse_json(json, source);
  Scene scene;
  SceneExtras extras;
  naming(source, [&] {
    read_scene_keys(keys, scene, extras);
    if (extras.volume.value_or("").empty() && !extras.volume_hash) {
      throw Error("the key \"volume\" is missing; give the volume's path, relative to the scene file");
    }
  });
  return {.source = source,
          .json = std::move(json),
          .volume = extras.volume ? source.parent_path() / *extras.volume : fs::path(),
          .volume_hash = extras.volume_hash.value_or(""),
          .read_options = scene.read_options};
}

SceneDescription load_scene(const fs::path& path) { return parse_scene(read_text_file(path), path); }

Scene complete_scene(const SceneDescription& description, const Volume& volume,
                     const std::optional<glm::ivec2>& size) {
  const Json json = parse_json(description.json, description.source);
  Scene scene = naming(description.source,
                       [&] { return complete(json, description.source.parent_path(), volume, size); });
  scene.volume = description.volume;
  scene.read_options = description.read_options;
  return scene;
}

void edit_scene(Scene& scene, const Volume& volume, const std::string& assignment) {
  naming(assignment, [&] {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos)
      throw Error("a setting has the form KEY=VALUE, such as material.specular=0.3");
    const std::string text = assignment.substr(equals + 1);
    std::string pointer = "/" + assignment.substr(0, equals);
    std::replace(pointer.begin(), pointer.end(), '.', '/');
    const std::string key = pointer.substr(1, pointer.find('/', 1) - 1);
    if (key == "volume" || key == "read")
      throw Error("the volume is already read; use --volume or the options for raw files");

    // Lists are replaced whole, so a change inside one starts from what it holds.
    Json json = Json::object();
    const Json old = write_scene_keys(scene, {});
    if (old.contains(key) && (old[key].is_array() || key == "transfer")) json[key] = old[key];
    try {
      for (Json::json_pointer part(pointer); !part.empty(); part = part.parent_pointer()) {
        const bool is_index = part.back().find_first_not_of("0123456789") == std::string::npos;
        if (is_index && !json.contains(part)) throw Error(fmt::format("there is no item {}", part.back()));
      }
      json[Json::json_pointer(pointer)] = Json::accept(text) ? parse_json(text, "its value") : Json(text);
      static_cast<void>(json.dump());
    } catch (const Json::exception&) {
      throw Error("the scene has no such setting");
    }
    Scene edited = scene;
    apply_keys(json, {}, edited, volume);
    if (key == "mode") {
      set_mode(scene, volume, edited.mode);
    } else if (key == "lighting") {
      set_lighting(scene, volume, edited.lighting);
    } else if (key == "background") {
      set_background(scene, edited.background);
    } else {
      scene = edited;
    }
  });
}

std::string scene_to_json(const Scene& scene, const fs::path& folder) {
  // Only the folders are resolved: a link's own name may be what tells the volume's format.
  const fs::path volume =
      fs::absolute(scene.volume.has_filename() ? scene.volume : scene.volume.parent_path());
  const fs::path way = fs::proximate(volume.parent_path(), fs::absolute(folder.empty() ? "." : folder));
  return to_text(scene, {.volume = (way / volume.filename()).lexically_normal()});
}

std::string anonymous_scene_json(const Scene& scene, const std::string& volume_hash) {
  return to_text(scene, {.volume_hash = volume_hash});
}

}  // namespace volrender
