#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

namespace volrender {

/// Display pixels: 4 bytes each, RGBA with straight alpha, top row first.
struct Picture {
  glm::ivec2 size{0};
  std::vector<std::uint8_t> rgba;

  void resize(const glm::ivec2& new_size) {
    size = new_size;
    rgba.resize(std::size_t{4} * size.x * size.y);
  }
  std::uint8_t* pixel(int x, int y) { return &rgba[4 * (std::size_t{1} * y * size.x + x)]; }
  const std::uint8_t* pixel(int x, int y) const { return &rgba[4 * (std::size_t{1} * y * size.x + x)]; }
};

}  // namespace volrender
