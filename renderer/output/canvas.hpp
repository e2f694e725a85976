#pragma once

#include <span>
#include <string_view>

#include <glm/vec3.hpp>

#include "renderer/output/picture.hpp"

namespace volrender {

/// Smooth drawing on a transparent picture. Places are in pixels from its top left corner.
class Canvas {
 public:
  /// Lines and text get a thin rim of `halo`, so that they show over anything.
  Canvas(const glm::vec2& size, float text_height, const glm::vec3& halo);

  void fill(const glm::ivec2& from, const glm::ivec2& to, const glm::vec3& color);
  void line(const glm::vec2& from, const glm::vec2& to, float width, const glm::vec3& color);

  /// `text` is UTF-8. `place` is level with the middle of its capitals, and `align` of the way along it.
  void text(std::string_view text, const glm::vec2& place, float align, const glm::vec3& color);

  Picture take() { return std::move(picture_); }

 private:
  void paint(int x, int y, const glm::vec3& color, float coverage);

  Picture picture_;
  float text_height_;
  glm::vec3 halo_;
  int halo_width_;
};

/// The TrueType font of the annotations, which is built into the program.
std::span<const std::uint8_t> annotation_font();

/// Bytes that are not UTF-8 become U+FFFD.
std::vector<int> code_points(std::string_view text);

float text_width(std::string_view text, float text_height);

/// Puts a pixel with straight alpha over another.
void blend_pixel(const std::uint8_t* over, std::uint8_t* under);

}  // namespace volrender
