#pragma once

#include <string>

#include "renderer/backend/renderer.hpp"
#include "renderer/output/picture.hpp"

namespace volrender::viewer {

/// What the view shows: the picture, where two variants' pictures differ, or the samples of each ray.
enum class Inspection { picture, difference, samples };

struct FrameRequest {
  std::shared_ptr<const Volume> volume;
  Scene scene;
  Variant variant;
  Inspection inspection = Inspection::picture;
  Variant rival;             ///< What a difference is taken against
  std::optional<int> level;  ///< Of a multi-resolution nebula, to show alone

  bool operator==(const FrameRequest&) const = default;
};

struct Frame {
  FrameStats stats;
  Picture picture;           ///< Without pixels if they went to a CUDA surface
  std::optional<int> level;  ///< Set if it shows one level alone
  std::string finding;       ///< An inspection's figures, in words
  double peak = 0.0;         ///< What an inspection's brightest colour stands for
};

/// The colour map of inspections.
Transfer heat_map();

/// Draws in `strips` pieces, and reports progress between them so that a slow frame can be cancelled.
/// A CUDA surface can take only a picture in one piece.
Frame draw_frame(Renderer& renderer, const FrameRequest& request, DrawOptions options, int strips,
                 const Progress& progress);

}  // namespace volrender::viewer
