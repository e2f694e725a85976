#include "renderer/output/export.hpp"

#include <fmt/format.h>

#include "renderer/output/atomic_file.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/volume/error.hpp"
#include "renderer/volume/hash.hpp"

namespace volrender {

namespace fs = std::filesystem;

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

}  // namespace volrender
