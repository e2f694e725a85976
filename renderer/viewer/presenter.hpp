#pragma once

#include "renderer/viewer/texture.hpp"
#include "renderer/viewer/ui.hpp"

namespace volrender::viewer {

/// Draws frames into the window with the shaders in shaders/.
class Presenter {
 public:
  Presenter();
  ~Presenter();
  Presenter(const Presenter&) = delete;
  Presenter& operator=(const Presenter&) = delete;

  void draw(const Texture& frame, const Rect& rect, float square_pixels) const;

 private:
  unsigned program_ = 0;
  unsigned vertices_ = 0;
};

/// Adds a texture to the current Dear ImGui window, pixel for pixel.
void draw_image(const Texture& texture, glm::vec2 corner);

}  // namespace volrender::viewer
