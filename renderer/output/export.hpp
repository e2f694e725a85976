#pragma once

#include <filesystem>
#include <memory>

#include "renderer/output/bands.hpp"
#include "renderer/output/file_names.hpp"

namespace volrender {

/// Draws the scene, with its supersampling and annotations, to a .png, .jpg, .hdr or .npy file. A PNG carries
/// the scene. The file is written whole or not at all, and never over the scene's volume.
void export_picture(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Scene& scene,
                    const std::filesystem::path& path, const ExportOptions& options = {});

/// Writes the complete scene, under the same guarantees.
void save_scene(const Scene& scene, const std::filesystem::path& path);

}  // namespace volrender
