#pragma once

// Draws a picture of any size as bands of whole rows, so that memory does not grow with it.

#include <filesystem>
#include <functional>
#include <span>

#include "renderer/backend/renderer.hpp"
#include "renderer/output/picture.hpp"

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

/// What a picture is drawn from.
struct Shot {
  Renderer& renderer;
  const std::shared_ptr<const Volume>& volume;
  const Scene& scene;
  const ExportOptions& options;
};

/// Supersampled and annotated, from the top. `band` is the buffer that `take` is given.
void draw_display_bands(const Shot& shot, Picture& band, const std::function<void(const Picture&)>& take);

/// Supersampled, from the top.
void draw_linear_bands(const Shot& shot, const std::function<void(std::span<const glm::vec4>)>& take);

/// All the display bands as one picture. It reuses the memory of `picture`.
void draw_picture(const Shot& shot, Picture& picture);

}  // namespace volrender
