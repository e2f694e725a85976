#pragma once

#include <cstdint>

#include <glm/vec2.hpp>

namespace volrender::viewer {

/// An 8-bit RGBA OpenGL texture, top row first.
class Texture {
 public:
  Texture();
  ~Texture();
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  unsigned name() const { return name_; }
  glm::ivec2 size() const { return size_; }
  /// With null `rgba`, only allocates.
  void assign(glm::ivec2 size, const std::uint8_t* rgba);

 private:
  unsigned name_ = 0;
  glm::ivec2 size_{0};
};

}  // namespace volrender::viewer
