#include "renderer/output/export.hpp"

#include <fmt/format.h>

#include "renderer/output/atomic_file.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/volume/error.hpp"
#include "renderer/volume/hash.hpp"

namespace volrender {

namespace fs = std::filesystem;

std::optional<FileFormat> format_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return FileFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return FileFormat::jpeg;
  if (extension == ".hdr") return FileFormat::hdr;
  if (extension == ".npy") return FileFormat::npy;
  if (extension == ".mp4") return FileFormat::mp4;
  return std::nullopt;
}

void export_picture(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Scene& scene,
                    const fs::path& path, const ExportOptions& options) {
  const std::optional<FileFormat> format = format_of(path);
  if (!format || format == FileFormat::mp4) {
    throw Error(
        fmt::format("cannot write {}: a picture's name must end in .png, .jpg, .hdr or .npy", path.string()));
  }
  refuse_to_replace(path, scene, options);
  draw_to_file({renderer, volume, suited_to(*format, scene), options}, path,
               format == FileFormat::png ? anonymous_scene_json(scene, content_hash(*volume)) : "");
}

void save_scene(const Scene& scene, const fs::path& path) {
  refuse_to_replace(path, {scene.volume});
  AtomicFile file(path);
  file.write(scene_to_json(scene, path.parent_path()));
  file.commit();
}

fs::path unused_path(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return path;
}

std::string plain_name(const fs::path& input) {
  fs::path path = fs::absolute(input.empty() ? "volume" : input).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return path.has_filename() ? path.filename() : "volume";
  if (extension_of(path) == ".gz") path = path.stem();
  return extension_of(path.stem()) == ".ome" ? path.stem().stem() : path.stem();
}

}  // namespace volrender
