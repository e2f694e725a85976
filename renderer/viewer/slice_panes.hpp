#pragma once

#include "renderer/viewer/slice.hpp"
#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

/// Three slices through the cursor, one above another. For one volume.
class SlicePanes {
 public:
  /// Returns a description of the point under the mouse, or nothing.
  std::string draw(Ui& ui, Workspace& work, const Rect& rect);

 private:
  struct Pane {
    SliceRequest drawn;
    Texture texture;
  };

  std::vector<SliceLayer> layers(Workspace& work);
  void take_mouse(Ui& ui, Workspace& work, int axis, const glm::dvec3& pointed);
  void draw_pane(Ui& ui, Workspace& work, int axis, const Rect& rect);

  std::array<Pane, 3> panes_;
  std::map<int, ValueRange> windows_;  ///< By channel
  double zoom_ = 1.0;
  glm::dvec3 focus_{0.0};
  std::string probe_;
};

}  // namespace volrender::viewer
