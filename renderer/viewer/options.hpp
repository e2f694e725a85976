#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "renderer/backend/renderer.hpp"
#include "renderer/output/input.hpp"

namespace volrender {

/// Opens the command line's input with the volume that the user chose, on any thread.
using OpenWith = std::function<OpenedInput(const std::filesystem::path& volume, const Progress& progress)>;

struct ViewerOptions {
  /// Null for an empty window that invites a file.
  std::shared_ptr<const Volume> volume;
  /// Complete; used only with a volume.
  Scene scene;
  /// The scene file that was opened, if one was: where saving goes.
  std::filesystem::path scene_file;
  RendererOptions renderer;
  Variant variant;
  std::optional<glm::ivec2> block;
  /// If set, the window starts by asking which volume the input shows.
  OpenWith open_with;
};

}  // namespace volrender
