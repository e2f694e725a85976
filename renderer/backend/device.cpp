#include "renderer/backend/device.hpp"

#include <cstring>

#include "renderer/volume/error.hpp"

namespace volrender {

OwnedTexture Device::texture_of(const glm::ivec3& size, TexelFormat format, const void* texels) {
  OwnedTexture texture = make_texture(size, format);
  const std::size_t row_bytes = std::size_t{1} * size.x * texel_bytes(format);
  fill(*texture, [&](int y, int z, std::byte* row) {
    std::memcpy(row, static_cast<const std::byte*>(texels) + (std::size_t{1} * z * size.y + y) * row_bytes,
                row_bytes);
  });
  return texture;
}

#if !VOLRENDER_HAS_CUDA
std::unique_ptr<Device> make_cuda_device(std::optional<int> /*gpu*/) {
  throw Error("this program was built without CUDA");
}
#endif

std::unique_ptr<Device> make_device(Backend backend, std::optional<int> gpu) {
  if (backend == Backend::cpu) return make_cpu_device("");
  try {
    return make_cuda_device(gpu);
  } catch (const Error& error) {
    if (backend == Backend::automatic) return make_cpu_device(error.what());
    throw Error(std::string("CUDA cannot be used: ") + error.what() + ". Use --backend cpu.");
  }
}

}  // namespace volrender
