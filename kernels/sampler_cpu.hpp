#pragma once

#include <climits>
#include <cstring>

#include <glm/gtc/packing.hpp>

#include "kernels/repeat.hpp"
#include "kernels/texture.hpp"

namespace volrender::VOLRENDER_LANES {

inline constexpr bool has_texture_units = false;

/// The lower of the two texels that a coordinate lies between, along one axis.
struct Between {
  Int index;
  Real fraction;
  int next;  ///< 1, or 0 on an axis of one texel

  VOLRENDER_INLINE Between(Real coordinate, int size) : next(size > 1 ? 1 : 0) {
    const int last = max(size, 1) - 1;
    const Real centered = clamp(coordinate - 0.5f, 0.0f, static_cast<float>(last));
    index = min(to_int(centered), Int(last - next));
    fraction = centered - to_real(index);
  }
};

/// Reads the 32 bits at a byte of a row, without reading past the texture's end.
class WordReader {
 public:
  VOLRENDER_INLINE explicit WordReader(const Texture& texture)
      : texels_(texture.texels),
        row_bytes_(std::int64_t{texture.size.x} * texel_bytes(texture.format)),
        last_word_(row_bytes_ * texture.size.y * max(texture.size.z, 1) - 4) {}

  VOLRENDER_INLINE Int operator()(Int row, Int byte) const {
    if (last_word_ < 0 || last_word_ > INT_MAX - 4) return one_by_one(row, byte);
    const Int wanted = row * static_cast<int>(row_bytes_) + byte;
    const Int allowed = min(wanted, Int(static_cast<int>(last_word_)));
    return shift_right(gather_word(texels_, allowed), (wanted - allowed) << 3);
  }

 private:
  /// Gathers take 32-bit offsets.
  VOLRENDER_SHARED Int one_by_one(Int row, Int byte) const {
    int rows[own_lanes], bytes[own_lanes], found[own_lanes] = {};
    unpack(row, rows);
    unpack(byte, bytes);
    for (int lane = 0; lane < own_lanes; ++lane) {
      const std::int64_t offset = rows[lane] * row_bytes_ + bytes[lane];
      if (offset <= last_word_) {
        std::memcpy(&found[lane], texels_ + offset, 4);
      } else {
        std::memcpy(&found[lane], texels_ + offset, last_word_ + 4 - offset);
      }
    }
    return pack(found);
  }

  const std::byte* texels_;
  std::int64_t row_bytes_;
  std::int64_t last_word_;
};

struct Pair {
  Real first, second;
};

/// Texel `index` of a row and the one `next` (0 or 1) after it. Integers are left unscaled.
template <TexelFormat format>
VOLRENDER_INLINE Pair read_pair(const WordReader& word, Int row, Int index, int next) {
  const Int byte = index * texel_bytes(format);
  if constexpr (format == TexelFormat::float32) {
    return {from_bits(word(row, byte)), from_bits(word(row, byte + next * texel_bytes(format)))};
  } else {
    constexpr int bits = 8 * texel_bytes(format);
    const auto texel = [](Int word_bits) {
      return to_real(format == TexelFormat::snorm16 ? word_bits << 16 >> 16 : word_bits & ((1 << bits) - 1));
    };
    const Int pair = word(row, byte);  // Both come in one gather
    return {texel(pair), texel(pair >> (next * bits))};
  }
}

/// One row of a texture, interpolated along x.
template <TexelFormat format>
VOLRENDER_INLINE Real sample_row(const WordReader& word, Int row, const Between& x) {
  const auto pair = read_pair<format>(word, row, x.index, x.next);
  return mix(pair.first, pair.second, x.fraction);
}

template <TexelFormat format>
VOLRENDER_INLINE Real sample_slice(const WordReader& word, Int row, const Between& x, const Between& y) {
  return mix(sample_row<format>(word, row, x), sample_row<format>(word, row + y.next, x), y.fraction);
}

template <TexelFormat format>
VOLRENDER_INLINE Real sample_as(const Texture& volume, const Vec3& at) {
  const WordReader word(volume);
  const Between x(at.x, volume.size.x), y(at.y, volume.size.y), z(at.z, volume.size.z);
  const Int row = z.index * volume.size.y + y.index;
  return mix(sample_slice<format>(word, row, x, y),
             sample_slice<format>(word, row + z.next * volume.size.y, x, y), z.fraction);
}

/// Interpolates texels of four components along `axes`. Gathering them would take up to 32 loads a lane. But
/// these textures are coarse beside a tile, so each cell that some lanes are in is read once for them all.
template <int axis_count>
VOLRENDER_INLINE Vec4 blend_vectors(const Texture& texture, const Between (&axes)[axis_count]) {
  constexpr int corner_count = 1 << axis_count;
  Real weights[corner_count] = {1.0f};
  int offsets[corner_count] = {};
  Int cell = 0;
  VOLRENDER_UNROLL(3)
  for (int axis = 0, stride = 1; axis < axis_count; stride *= texture.size[axis++]) {
    cell = cell + axes[axis].index * stride;
    VOLRENDER_UNROLL(4)
    for (int low = 0, high = 1 << axis; low < 1 << axis; ++low, ++high) {
      offsets[high] = offsets[low] + axes[axis].next * stride;
      weights[high] = weights[low] * axes[axis].fraction;
      weights[low] = weights[low] - weights[high];
    }
  }
  int cells[own_lanes];
  unpack(cell, cells);
  const bool halves = texture.format == TexelFormat::half4;
  Vec4 blend{Vec3(0.0f), 0.0f};
  for (std::uint32_t waiting = ballot(everywhere(true)); waiting != 0;) {
    const int first = cells[trailing_zeros(waiting)];
    Vec4 sum{Vec3(0.0f), 0.0f};
    VOLRENDER_UNROLL(8)
    for (int corner = 0; corner < corner_count; ++corner) {
      const std::ptrdiff_t index = first + offsets[corner];
      float texel[4];
      if (halves) {
        widen_halves(texture.texels + index * texel_bytes(TexelFormat::half4), texel);
      } else {
        std::memcpy(texel, texture.texels + index * texel_bytes(TexelFormat::float4), sizeof texel);
      }
      sum = {sum.xyz + Vec3(texel[0], texel[1], texel[2]) * weights[corner],
             sum.w + texel[3] * weights[corner]};
    }
    const Mask here = !(cell < first || cell > first);
    blend = {select(here, sum.xyz, blend.xyz), select(here, sum.w, blend.w)};
    waiting &= ~ballot(here);
  }
  return blend;
}

/// Six samples would gather 24 times, but they share a third of their texels.
template <TexelFormat format>
VOLRENDER_INLINE Vec3 differences_as(const Texture& volume, const Vec3& at) {
  const WordReader word(volume);
  const glm::ivec3& size = volume.size;
  const Between x(at.x, size.x), y(at.y, size.y), z(at.z, size.z);
  const auto within = [](Int index, int last) { return min(max(index, Int(0)), Int(last)); };
  const auto row = [&](int j, int k) {
    return within(z.index + k, size.z - 1) * size.y + within(y.index + j, size.y - 1);
  };
  const int last_pair = size.x - 1 - x.next;
  Real values[2][2], along_x[2][2];
  VOLRENDER_UNROLL(4)
  for (int i = 0; i < 4; ++i) {
    const int j = i & 1, k = i >> 1;
    const Pair low = read_pair<format>(word, row(j, k), within(x.index - 1, last_pair), x.next);
    const Pair high = read_pair<format>(word, row(j, k), within(x.index + 1, last_pair), x.next);
    const Real left = select(x.index > 0, low.second, low.first);
    const Real right = select(x.index < last_pair, high.first, high.second);
    values[j][k] = mix(left, right, x.fraction);
    along_x[j][k] = mix(right - low.first, high.second - left, x.fraction);
  }
  const auto outer = [&](int j, int k) { return sample_row<format>(word, row(j, k), x); };
  const auto across_x = [&](int k) { return mix(along_x[0][k], along_x[1][k], y.fraction); };
  const auto across_y = [&](int k) {
    return mix(values[1][k] - outer(-1, k), outer(2, k) - values[0][k], y.fraction);
  };
  const auto across_z = [&](int j) {
    return mix(values[j][1] - outer(j, -1), outer(j, 2) - values[j][0], z.fraction);
  };
  return {mix(across_x(0), across_x(1), z.fraction), mix(across_y(0), across_y(1), z.fraction),
          mix(across_z(0), across_z(1), y.fraction)};
}

/// Calls `use.operator()<format>(largest)` for a texture of one component, whose texels are fractions of
/// `largest`.
template <class Use>
VOLRENDER_INLINE auto with_format(const Texture& volume, const Use& use) {
  switch (volume.format) {
    case TexelFormat::unorm8:
      return use.template operator()<TexelFormat::unorm8>(255.0f);
    case TexelFormat::unorm16:
      return use.template operator()<TexelFormat::unorm16>(65535.0f);
    case TexelFormat::snorm16:
      return use.template operator()<TexelFormat::snorm16>(32767.0f);
    default:
      return use.template operator()<TexelFormat::float32>(1.0f);
  }
}

VOLRENDER_SHARED Real sample(const Texture& volume, const Vec3& at) {
  return with_format(volume, [&]<TexelFormat format>(float largest_texel) {
    return sample_as<format>(volume, at) / largest_texel;
  });
}

VOLRENDER_SHARED Vec3 differences(const Texture& volume, const Vec3& at) {
  return with_format(volume, [&]<TexelFormat format>(float largest_texel) {
    return differences_as<format>(volume, at) * (1.0f / largest_texel);
  });
}

VOLRENDER_SHARED Vec4 sample4(const Texture& volume, const Vec3& at) {
  const glm::ivec3& size = volume.size;
  return blend_vectors(volume, {Between(at.x, size.x), Between(at.y, size.y), Between(at.z, size.z)});
}

VOLRENDER_SHARED Real lookup(const Texture& table, Real x, Real y) {
  const Between row(y, table.size.y);
  return sample_slice<TexelFormat::float32>(WordReader(table), row.index, Between(x, table.size.x), row);
}

VOLRENDER_SHARED Vec4 lookup4(const Texture& table, Real x, Real y) {
  return blend_vectors(table, {Between(x, table.size.x), Between(y, table.size.y)});
}

template <class Texel>
VOLRENDER_INLINE std::byte* address_of(const Texture& volume, const glm::ivec3& at) {
  return volume.texels + ((std::int64_t{at.z} * volume.size.y + at.y) * volume.size.x + at.x) * sizeof(Texel);
}

template <class Texel>
VOLRENDER_INLINE Texel load_texel(const Texture& volume, const glm::ivec3& at) {
  Texel texel{};
  std::memcpy(&texel, address_of<Texel>(volume, at), sizeof texel);
  return texel;
}

template <class Texel>
VOLRENDER_INLINE void store_texel(const Texture& volume, const glm::ivec3& at, Texel texel) {
  std::memcpy(address_of<Texel>(volume, at), &texel, sizeof texel);
}

#ifndef VOLRENDER_SIMD

inline void write(const Texture& volume, const glm::ivec3& at, const Vec4& value) {
  const glm::vec4 texel{value.xyz.x, value.xyz.y, value.xyz.z, value.w};
  if (volume.format == TexelFormat::half4) {
    store_texel(volume, at, glm::packHalf4x16(texel));
  } else {
    store_texel(volume, at, texel);
  }
}

#endif

}  // namespace volrender::VOLRENDER_LANES
