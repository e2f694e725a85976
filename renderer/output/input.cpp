#include "renderer/output/input.hpp"

#include <fmt/format.h>

#include "renderer/output/png.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/volume/hash.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

/// Where the voxels are, and how to read them.
struct Source {
  fs::path path;
  ReadOptions options;
};

Source source_of(const fs::path& input, const std::optional<SceneDescription>& description,
                 const OpenOptions& options) {
  std::error_code ignored;
  if (!description && !options.volume.empty() && options.volume != input) {
    if (!fs::exists(input, ignored)) throw Error(fmt::format("{}: there is no such file", input.string()));
    if (extension_of(input) == ".png") {
      throw Error(
          fmt::format("{} holds no scene; picture editors remove it, so use the file as volrender wrote it",
                      input.string()));
    }
  }
  Source source{input};
  if (description) source = {description->volume, description->read_options};
  if (!options.volume.empty()) source.path = options.volume;
  if (source.path.empty()) {
    throw VolumeNeeded(
        fmt::format("{} knows its volume only by a hash; name the file with --volume", input.string()));
  }
  if (description && options.volume.empty() && !fs::exists(source.path, ignored)) {
    throw VolumeNeeded(
        fmt::format("{}: its volume {} does not exist; correct the path, or name the file with --volume",
                    input.string(), source.path.string()));
  }
  const ReadOptions& given = options.read_options;
  if (given.dims) source.options.dims = given.dims;
  if (given.type) source.options.type = given.type;
  if (given.big_endian) source.options.big_endian = true;
  if (given.header_bytes != 0) source.options.header_bytes = given.header_bytes;
  if (given.spacing) source.options.spacing = given.spacing;
  if (given.series) source.options.series = given.series;
  return source;
}

}  // namespace

std::map<std::string, fs::path> examples() {
  const fs::path prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::map<std::string, fs::path> found;
  for (const char* folder : {"share/volrender", "data"}) {  // Installed, and in the checkout
    std::error_code ignored;
    for (const fs::path& file : fs::directory_iterator(prefix / folder, ignored)) {
      if (file.extension() == ".json") found.emplace(file.stem(), file);
    }
  }
  return found;
}

fs::path example_path(const std::string& name) {
  std::string names;
  for (const auto& [each, path] : examples()) {
    if (each == name) return path;
    names += (names.empty() ? "use one of " : ", ") + each;
  }
  throw Error(
      fmt::format("there is no example \"{}\"; {}", name, names.empty() ? "none is installed" : names));
}

std::optional<SceneDescription> description_in(const fs::path& input) {
  if (holds_preset(input)) {
    throw Error(fmt::format("{} is a preset; open a volume, and give it with --preset", input.string()));
  }
  const std::string extension = extension_of(input);
  if (extension == ".json") return load_scene(input);
  if (extension != ".png") return std::nullopt;
  std::optional<std::string> json = scene_in_png(input);
  if (!json) return std::nullopt;
  return parse_scene(std::move(*json), input);
}

OpenedInput open_input(const fs::path& input, const OpenOptions& options) {
  const std::optional<SceneDescription> description = description_in(input);
  const Source source = source_of(input, description, options);
  Volume volume = options.load(source.path, source.options, options.progress);
  Scene scene;
  if (description) {
    if (!description->volume_hash.empty() && description->volume_hash != content_hash(volume)) {
      volume.notes.push_back(
          fmt::format("{} is not the volume that {} was made from", source.path.string(), input.string()));
    }
    scene = complete_scene(*description, volume, options.size);
  } else {
    try {
      scene = default_scene(volume, options.size.value_or(scene.size));
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", source.path.string(), error.what()));
    }
  }
  scene.volume = source.path;
  scene.read_options = source.options;
  return {std::make_shared<const Volume>(std::move(volume)), std::move(scene)};
}

Volume open_volume(const fs::path& input, const OpenOptions& options) {
  const Source source = source_of(input, description_in(input), options);
  return options.load(source.path, source.options, options.progress);
}

}  // namespace volrender
