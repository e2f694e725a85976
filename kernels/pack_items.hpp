#pragma once

// The items of the jobs that pack a texture of one component without loss, and unpack it.
//
// A pack is 64-bit words: its own length, a header for each block of 4x4x4 texels, and the blocks' bit planes
// in any order. Plane p holds bit p of what each texel exceeds the block's lowest by, counted in units.

#include <glm/common.hpp>

#include "kernels/jobs.hpp"
#include "kernels/repeat.hpp"
#include "kernels/sampler.hpp"

namespace volrender::VOLRENDER_LANES {

struct BlockHeader {
  std::uint64_t lowest : 32;
  std::uint64_t first_plane : 26;
  std::uint64_t plane_count : 6;
};

VOLRENDER_INLINE BlockHeader& header_of(const Pack& pack, const glm::ivec3& block) {
  return reinterpret_cast<BlockHeader*>(pack.words + 1)[flat_index(block, pack.blocks())];
}

VOLRENDER_INLINE std::uint32_t read_bits(const Texture& volume, const glm::ivec3& at) {
  if (volume.format == TexelFormat::unorm8) return load_texel<std::uint8_t>(volume, at);
  if (volume.format == TexelFormat::float32) return load_texel<std::uint32_t>(volume, at);
  return load_texel<std::uint16_t>(volume, at);
}

VOLRENDER_INLINE void write_bits(const Texture& volume, const glm::ivec3& at, std::uint32_t bits) {
  if (volume.format == TexelFormat::unorm8) return store_texel(volume, at, static_cast<std::uint8_t>(bits));
  if (volume.format == TexelFormat::float32) return store_texel(volume, at, bits);
  store_texel(volume, at, static_cast<std::uint16_t>(bits));
}

VOLRENDER_INLINE void run_item(const PackJob& job, const glm::ivec3& block) {
  const Pack& pack = job.pack;
  constexpr int count = 64;
  std::uint32_t texels[count], lowest = ~0u, used = 0;
  for (int i = 0; i < count; ++i) {
    const glm::ivec3 at = block * 4 + glm::ivec3(i >> 2 & 3, i >> 4, i & 3);
    texels[i] = read_bits(pack.texture, glm::min(at, pack.texture.size - 1));
    lowest = glm::min(lowest, texels[i]);
  }
  for (std::uint32_t& texel : texels) used |= texel = (texel - lowest) / pack.unit;

  const auto plane_count = static_cast<std::uint32_t>(highest_bit(static_cast<int>(used)) + 1);
  const std::uint32_t first = fetch_add(*reinterpret_cast<std::uint32_t*>(pack.words), plane_count);
  header_of(pack, block) = {lowest, first, plane_count};
  for (std::uint32_t plane = 0; plane < plane_count; ++plane) {
    std::uint64_t bits = 0;
    for (int i = 0; i < count; ++i) bits |= std::uint64_t{texels[i] >> plane & 1u} << i;
    pack.words[first + plane] = bits;
  }
}

VOLRENDER_INLINE void run_item(const UnpackJob& job, const glm::ivec3& column) {
  const Pack& pack = job.pack;
  const BlockHeader header = header_of(pack, {column.x >> 2, column.y >> 2, column.z});
  std::uint32_t above[4] = {};
  for (int plane = header.plane_count - 1; plane >= 0; --plane) {
    const auto bits = static_cast<std::uint32_t>(pack.words[header.first_plane + plane] >>
                                                 ((column.y & 3) << 4 | (column.x & 3) << 2));
    for (int i = 0; i < 4; ++i) above[i] = above[i] << 1 | (bits >> i & 1u);
  }
  for (int i = 0; i < 4; ++i) {
    const glm::ivec3 at{column.x, column.y, 4 * column.z + i};
    if (at.z < pack.texture.size.z) write_bits(pack.texture, at, header.lowest + above[i] * pack.unit);
  }
}

}  // namespace volrender::VOLRENDER_LANES
