#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "renderer/backend/renderer.hpp"

namespace volrender {

struct ExportOptions {
  Variant variant;
  Progress progress;  ///< May throw to cancel
  std::optional<glm::ivec2> block;
  std::vector<std::filesystem::path> inputs;  ///< Files besides the volume that must not be replaced
  std::size_t band_rays = 3840UL * 2160;      ///< The most that are drawn at once
  /// If set, it takes the place of the renderer's draw and read, as when several processes draw a frame.
  std::function<void(const Scene&, const DrawOptions&, std::span<std::byte> pixels)> draw_frame;
};

enum class FileFormat { png, jpeg, hdr, npy, mp4 };

/// By the extension, in either case.
std::optional<FileFormat> format_of(const std::filesystem::path& path);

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
