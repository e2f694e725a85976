#pragma once

#include <cstddef>
#include <cstdint>

#include <glm/vec3.hpp>

namespace volrender {

/// Integer texels are read as fractions of their type's largest value.
enum class TexelFormat { unorm8, unorm16, snorm16, float32, snorm16x4, half4, float4 };

constexpr int texel_bytes(TexelFormat format) {
  constexpr int bytes[] = {1, 2, 2, 4, 8, 8, 16};
  return bytes[static_cast<int>(format)];
}

/// A view of texels, filtered linearly and clamped at the edges. Texel i has its centre at i + 0.5.
struct Texture {
  std::uint64_t object = 0;  ///< CUDA: the texture object
  union {
    std::uint64_t surface = 0;  ///< CUDA: the surface object
    std::byte* texels;          ///< CPU: x varies fastest
  };
  glm::ivec3 size{0};  ///< z is 0 for a 2D table
  TexelFormat format = TexelFormat::float32;
};

}  // namespace volrender
