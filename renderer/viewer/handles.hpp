#pragma once

#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

/// Moves one face of the box to `fraction`, but never onto or past the opposite face.
void move_crop_face(Crop& crop, int axis, bool high, double fraction);

/// Whether the stars only light the picture, and are no part of it.
inline bool stars_are_lamps(const Scene& scene) { return scene.mode != Mode::nebula && !scene.show_stars; }

/// The star's hue, as bright as the screen can show it.
ImU32 shade_of(const Star& star);

/// What is drawn over the 3D view and dragged there: the crop box and planes with the Clip tab, the stars
/// with the Light tab, and the slices' cursor.
class Handles {
 public:
  /// The last Dear ImGui item must be the view's surface. Returns whether a handle has the mouse.
  bool draw(Ui& ui, Workspace& work, const Rect& view);

 private:
  std::string held_;  ///< The name of the handle being dragged
};

}  // namespace volrender::viewer
