#pragma once

#include "renderer/output/export.hpp"
#include "renderer/output/picture.hpp"
#include "renderer/scene/animation.hpp"

namespace volrender {

struct MovieOptions {
  double frames_per_second = 30.0;
  /// Keeps the numbered pictures that exist. A PNG is kept only if it holds the very scene that is wanted.
  bool resume = false;
  /// If set, the pictures that it refuses are other processes' to draw. Those of an .mp4 come from `fetch`.
  std::function<bool(int picture)> draws;
  std::function<void(int picture, Picture& into)> fetch;
};

/// Writes an .mp4, or numbered pictures, encoding while the next picture is drawn. Each file is written whole
/// or not at all. Returns how many pictures were drawn.
int export_movie(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Animation& animation,
                 const std::filesystem::path& path, const ExportOptions& options = {},
                 const MovieOptions& movie = {});

}  // namespace volrender
