#include "renderer/viewer/interop.hpp"

#include "renderer/volume/error.hpp"

#if VOLRENDER_HAS_CUDA

#include <algorithm>
#include <array>

// GLAD comes first: it stands in for the GL/gl.h that CUDA's header includes.
#include <glad/gl.h>

#include <cuda_gl_interop.h>

#include "renderer/bench/gpu.hpp"

namespace volrender::viewer {

std::string interop_obstacle() {
  std::array<int, 16> devices{};
  unsigned count = 0;
  int current = 0;
  const bool listed =
      cudaGetDevice(&current) == cudaSuccess &&
      cudaGLGetDevices(&count, devices.data(), devices.size(), cudaGLDeviceListAll) == cudaSuccess;
  cudaGetLastError();
  const auto end = devices.begin() + std::min<std::size_t>(count, devices.size());
  if (listed && std::find(devices.begin(), end, current) != end) return {};
  return std::string("OpenGL runs on ") + reinterpret_cast<const char*>(glGetString(GL_RENDERER)) +
         ", not on the CUDA device";
}

std::uint64_t SharedTexture::lend(glm::ivec2 size) {
  if (resource_ == nullptr || size != texture_.size()) {
    unregister();  // A registered texture may not be resized
    texture_.assign(size, nullptr);
    check_cuda(cudaGraphicsGLRegisterImage(&resource_, texture_.name(), GL_TEXTURE_2D,
                                           cudaGraphicsRegisterFlagsSurfaceLoadStore),
               "register an OpenGL texture");
  }
  check_cuda(cudaGraphicsMapResources(1, &resource_), "map an OpenGL texture");
  mapped_ = true;
  // Mapping is ordered only within its own stream, and the renderer may use another.
  check_cuda(cudaStreamSynchronize(nullptr), "wait for an OpenGL texture");

  // The array may differ from one mapping to the next.
  cudaResourceDesc description{};
  description.resType = cudaResourceTypeArray;
  check_cuda(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, resource_, 0, 0),
             "address an OpenGL texture");
  cudaSurfaceObject_t surface = 0;
  check_cuda(cudaCreateSurfaceObject(&surface, &description), "write an OpenGL texture");
  surface_ = surface;
  return surface_;
}

void SharedTexture::take_back() {
  if (surface_ != 0) cudaDestroySurfaceObject(surface_);
  if (mapped_) cudaGraphicsUnmapResources(1, &resource_);
  surface_ = 0;
  mapped_ = false;
}

void SharedTexture::unregister() {
  take_back();
  if (resource_ != nullptr) cudaGraphicsUnregisterResource(resource_);
  resource_ = nullptr;
}

SharedTexture::~SharedTexture() { unregister(); }

}  // namespace volrender::viewer

#else

namespace volrender::viewer {

std::string interop_obstacle() { return "this build has no CUDA"; }
std::uint64_t SharedTexture::lend(glm::ivec2) { throw Error(interop_obstacle()); }
void SharedTexture::take_back() {}
SharedTexture::~SharedTexture() = default;

}  // namespace volrender::viewer

#endif
