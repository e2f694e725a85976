#pragma once

#include <list>

#include "renderer/viewer/handles.hpp"
#include "renderer/viewer/presenter.hpp"

namespace volrender::viewer {

/// The 3D view: the frame, the annotations and handles over it, and the mouse's control of the camera.
class VolumeView {
 public:
  /// Makes the scene's picture as large as fits `area`, and edits the scene by the mouse.
  void draw(Ui& ui, Workspace& work, const Rect& area);
  /// Draws the frame with OpenGL. The interface goes over it.
  void present(const Ui& ui, const Workspace& work) const;

 private:
  struct Annotation {
    glm::ivec2 origin{0};
    Texture texture;
  };

  void draw_annotations(Workspace& work);

  Rect rect_;
  Presenter presenter_;
  Handles handles_;
  std::list<Annotation> annotations_;
  Scene annotated_;
};

}  // namespace volrender::viewer
