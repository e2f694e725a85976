#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "renderer/backend/renderer.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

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
};

/// No window can be opened. The text gives the reason, such as "no display was found".
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// Shows the window until the user closes it. Throws NoDisplay before doing any other work.
void run_viewer(const ViewerOptions& options);

}  // namespace volrender
