#pragma once

#include <filesystem>
#include <string>

#include "renderer/output/bands.hpp"
#include "renderer/output/file_names.hpp"

namespace volrender {

/// Throws an Error if writing `output` would replace one of `inputs`, a slice of a folder among them, or the
/// .hdr half of a NIfTI or Analyze pair.
void refuse_to_replace(const std::filesystem::path& output, const std::vector<std::filesystem::path>& inputs);

/// The same for all that a scene is drawn from.
void refuse_to_replace(const std::filesystem::path& output, const Scene& scene, const ExportOptions& options);

/// The scene with an opaque background, if the format has no alpha.
Scene suited_to(FileFormat format, Scene scene);

/// Writes a finished picture as a .png, which carries `scene_json`, or as a .jpg.
void write_picture(const Picture& picture, const std::filesystem::path& path,
                   const std::string& scene_json = "");

/// Draws straight into a file of any picture format.
void draw_to_file(const Shot& shot, const std::filesystem::path& path, const std::string& scene_json);

}  // namespace volrender
