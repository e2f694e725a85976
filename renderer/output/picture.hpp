#pragma once

#include <cstdint>
#include <vector>

#include <glm/vec2.hpp>

namespace volrender {

/// Display pixels: 4 bytes each, RGBA with straight alpha, top row first.
struct Picture {
  glm::ivec2 size{0};
  std::vector<std::uint8_t> rgba;
};

}  // namespace volrender
