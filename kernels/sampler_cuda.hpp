#pragma once

#include <cuda_fp16.h>

#include "kernels/lanes.hpp"
#include "kernels/texture.hpp"

namespace volrender::VOLRENDER_LANES {

/// Whether a four-component fetch costs no more than a scalar one, so that stored gradients pay.
inline constexpr bool has_texture_units = true;

VOLRENDER_INLINE Real sample(const Texture& volume, const Vec3& at) {
  return tex3D<float>(volume.object, at.x, at.y, at.z);
}

VOLRENDER_INLINE Vec3 differences(const Texture& volume, const Vec3& voxel) {
  const Vec3 at = clamp(voxel, Vec3(0.5f), Vec3(glm::vec3(volume.size)) - Vec3(0.5f));
  const auto across = [&](const Vec3& offset) {
    return sample(volume, at + offset) - sample(volume, at - offset);
  };
  return {across({1.0f, 0.0f, 0.0f}), across({0.0f, 1.0f, 0.0f}), across({0.0f, 0.0f, 1.0f})};
}

VOLRENDER_INLINE Vec4 sample4(const Texture& volume, const Vec3& at) {
  const float4 texel = tex3D<float4>(volume.object, at.x, at.y, at.z);
  return {{texel.x, texel.y, texel.z}, texel.w};
}

VOLRENDER_INLINE Real lookup(const Texture& table, Real x, Real y) {
  return tex2D<float>(table.object, x, y);
}

VOLRENDER_INLINE Vec4 lookup4(const Texture& table, Real x, Real y) {
  const float4 texel = tex2D<float4>(table.object, x, y);
  return {{texel.x, texel.y, texel.z}, texel.w};
}

template <class Texel>
VOLRENDER_INLINE Texel load_texel(const Texture& volume, const glm::ivec3& at) {
  return surf3Dread<Texel>(volume.surface, at.x * static_cast<int>(sizeof(Texel)), at.y, at.z);
}

template <class Texel>
VOLRENDER_INLINE void store_texel(const Texture& volume, const glm::ivec3& at, Texel texel) {
  surf3Dwrite(texel, volume.surface, at.x * static_cast<int>(sizeof(Texel)), at.y, at.z);
}

VOLRENDER_INLINE void write(const Texture& volume, const glm::ivec3& at, const Vec4& value) {
  const Vec3& v = value.xyz;
  if (volume.format == TexelFormat::float4) {
    store_texel(volume, at, make_float4(v.x, v.y, v.z, value.w));
    return;
  }
  const auto encode = [&](float x) -> unsigned short {
    return volume.format == TexelFormat::half4 ? __half_as_ushort(__float2half_rn(x))
                                               : static_cast<unsigned short>(__float2int_rn(x * 32767.0f));
  };
  store_texel(volume, at, make_ushort4(encode(v.x), encode(v.y), encode(v.z), encode(value.w)));
}

}  // namespace volrender::VOLRENDER_LANES
