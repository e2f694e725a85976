#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "renderer/backend/renderer.hpp"

namespace volrender {

struct ExportOptions {
  Variant variant;
  Progress progress;
};

/// Draws the scene, with its supersampling and annotations, to a .png, .jpg, .hdr or .npy file. A PNG carries
/// the scene. The file is written whole or not at all, and never over the scene's volume.
void export_picture(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Scene& scene,
                    const std::filesystem::path& path, const ExportOptions& options = {});

/// Writes the complete scene, under the same guarantees.
void save_scene(const Scene& scene, const std::filesystem::path& path);

/// `wanted` if nothing has that name, else the first free one of "name-2.png", "name-3.png" and so on.
std::filesystem::path unused_path(const std::filesystem::path& wanted);

/// "head" for "scans/head.nii.gz" or "scans/head/": what to call the files made from an input.
std::string plain_name(const std::filesystem::path& input);

}  // namespace volrender
