#pragma once

// Reading single texels, unfiltered, from textures of one component.

#include "kernels/sampler.hpp"

namespace volrender::VOLRENDER_LANES {

/// The last texel of the texture's row stands for those beyond it.
template <int count>
VOLRENDER_INLINE void read_row(const Texture& volume, const glm::ivec3& first, float (&row)[count]) {
  const auto read_as = [&]<class Texel>(Texel, float largest) {
    for (int i = 0; i < count; ++i) {
      const glm::ivec3 at{min(first.x + i, volume.size.x - 1), first.y, first.z};
      row[i] = static_cast<float>(load_texel<Texel>(volume, at)) / largest;
    }
  };
  if (volume.format == TexelFormat::unorm8) return read_as(std::uint8_t{}, 255.0f);
  if (volume.format == TexelFormat::unorm16) return read_as(std::uint16_t{}, 65535.0f);
  if (volume.format == TexelFormat::snorm16) return read_as(std::int16_t{}, 32767.0f);
  read_as(float{}, 1.0f);
}

VOLRENDER_INLINE float read(const Texture& volume, const glm::ivec3& at) {
  float row[1];
  read_row(volume, at, row);
  return row[0];
}

}  // namespace volrender::VOLRENDER_LANES
