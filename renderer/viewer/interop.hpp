#pragma once

#include <cstdint>
#include <string>

#include "renderer/viewer/texture.hpp"

struct cudaGraphicsResource;

namespace volrender::viewer {

/// Why CUDA's current device cannot write the current OpenGL context's textures; empty if it can.
std::string interop_obstacle();

/// A texture that CUDA kernels can write. For the thread that has the OpenGL context.
class SharedTexture {
 public:
  SharedTexture() = default;
  ~SharedTexture();
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;

  const Texture& texture() const { return texture_; }
  /// Returns a cudaSurfaceObject_t that any thread may use. OpenGL must leave the texture alone until
  /// `take_back`. Throws an Error if the driver refuses.
  std::uint64_t lend(glm::ivec2 size);
  void take_back();

 private:
  void unregister();

  Texture texture_;
  cudaGraphicsResource* resource_ = nullptr;
  std::uint64_t surface_ = 0;
  bool mapped_ = false;
};

}  // namespace volrender::viewer
