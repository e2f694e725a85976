#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "renderer/scene/scene_json.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

struct OpenOptions {
  std::filesystem::path volume;    ///< If not empty, replaces the volume that a scene or PNG asks for
  ReadOptions read_options;        ///< What is set here replaces what a scene says
  std::optional<glm::ivec2> size;  ///< Of the picture; replaces what a scene says
  Progress progress;
  std::function<decltype(load_volume)> load = load_volume;
};

struct OpenedInput {
  std::shared_ptr<const Volume> volume;  ///< Its notes are for the user
  Scene scene;
};

/// A scene's volume has moved, or a PNG knows it only by a hash. Ask for the file, and open again with
/// OpenOptions::volume.
class VolumeNeeded : public Error {
 public:
  using Error::Error;
};

/// The scene files that come with the program, by name.
std::map<std::string, std::filesystem::path> examples();

/// One of them, such as "head". Throws an Error that lists them.
std::filesystem::path example_path(const std::string& name);

/// The scene in a .json file or a PNG; unset for any other input.
std::optional<SceneDescription> description_in(const std::filesystem::path& input);

/// Opens a volume file, a folder of slices, a scene (.json) or a PNG that holds one.
OpenedInput open_input(const std::filesystem::path& input, const OpenOptions& options = {});

/// The same for the volume alone, which need not have a picture.
Volume open_volume(const std::filesystem::path& input, const OpenOptions& options = {});

}  // namespace volrender
