#include "renderer/io/convert.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <glm/packing.hpp>

// The compiler can only vectorise byte swaps with more than the baseline x86 instructions.
#ifdef __x86_64__
#define VOLRENDER_VECTOR_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define VOLRENDER_VECTOR_CLONES
#endif

namespace volrender::io {
namespace {

static_assert(std::endian::native == std::endian::little);

using Extents = std::array<std::size_t, 5>;

Extents extents_of(const Volume& volume) {
  const glm::vec<3, std::size_t> dims(volume.dims);
  return {dims.x, dims.y, dims.z, static_cast<std::size_t>(volume.channels),
          static_cast<std::size_t>(volume.frames)};
}

/// Some of the stored axes, counted through as one.
struct AxisGroup {
  std::vector<std::pair<std::size_t, std::size_t>> extents_and_strides;
  std::size_t count = 1;

  std::size_t planar_offset(std::size_t index) const {
    std::size_t offset = 0;
    for (const auto& [extent, stride] : extents_and_strides) {
      offset += index % extent * stride;
      index /= extent;
    }
    return offset;
  }
};

template <class T>
void gather_as(const std::byte* source, std::size_t stride, std::byte* destination, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    reinterpret_cast<T*>(destination)[i] = reinterpret_cast<const T*>(source)[i * stride];
  }
}

}  // namespace

VOLRENDER_VECTOR_CLONES void swap_bytes(std::byte* values, std::size_t size, std::size_t width) {
  auto* shorts = reinterpret_cast<std::uint16_t*>(values);
  auto* ints = reinterpret_cast<std::uint32_t*>(values);
  auto* longs = reinterpret_cast<std::uint64_t*>(values);
  if (width == 2) {
    for (std::size_t i = 0; i < size / 2; ++i) shorts[i] = __builtin_bswap16(shorts[i]);
  } else if (width == 4) {
    for (std::size_t i = 0; i < size / 4; ++i) ints[i] = __builtin_bswap32(ints[i]);
  } else if (width == 8) {
    for (std::size_t i = 0; i < size / 8; ++i) longs[i] = __builtin_bswap64(longs[i]);
  }
}

void flip_signs(std::byte* values, std::size_t size, std::size_t width) {
  for (std::size_t i = 0; i < size; i += width) values[i] ^= std::byte{0x80};
}

void gather(const std::byte* source, std::size_t stride, std::byte* destination, std::size_t count,
            std::size_t width) {
  const auto function = width == 1   ? gather_as<std::uint8_t>
                        : width == 2 ? gather_as<std::uint16_t>
                        : width == 4 ? gather_as<std::uint32_t>
                                     : gather_as<std::uint64_t>;
  function(source, stride, destination, count);
}

void widen_half_floats(std::byte* values, std::size_t count) {
  static const std::vector<float> table = [] {
    std::vector<float> floats(std::size_t{1} << 16);
    for (glm::uint bits = 0; bits < floats.size(); ++bits) floats[bits] = glm::unpackHalf2x16(bits).x;
    return floats;
  }();
  for (std::size_t i = count; i-- > 0;) {
    std::uint16_t bits = 0;
    std::memcpy(&bits, values + i * sizeof(bits), sizeof(bits));
    std::memcpy(values + i * sizeof(float), &table[bits], sizeof(float));
  }
}

bool is_planar(const Volume& volume, const AxisOrder& order) {
  const Extents extents = extents_of(volume);
  std::vector<Axis> used(order.begin(), order.end());
  std::erase_if(used, [&](Axis axis) { return extents[static_cast<int>(axis)] == 1; });
  return std::ranges::is_sorted(used);
}

void reorder(const Volume& volume, const AxisOrder& order, std::size_t width, std::byte* voxels,
             const std::function<void(std::byte*, std::size_t)>& read_next) {
  // The stored values are a matrix [outer][x][inner]. Each part is a range of its first two indices.
  const Extents extents = extents_of(volume);
  AxisGroup inner;
  AxisGroup outer;
  AxisGroup* group = &inner;
  for (const Axis axis : order) {
    if (axis == Axis::x) {
      group = &outer;
      continue;
    }
    std::size_t stride = 1;
    for (int faster = 0; faster < static_cast<int>(axis); ++faster) stride *= extents[faster];
    group->extents_and_strides.emplace_back(extents[static_cast<int>(axis)], stride);
    group->count *= extents[static_cast<int>(axis)];
  }
  const std::size_t row = extents[0];
  const std::size_t total = outer.count * row;
  const std::size_t part = total / 8 / (outer.count > 64 ? 8 : 1) + 1;
  const auto buffer = allocate(part * inner.count * width);
  for (std::size_t first = 0; first < total; first += part) {
    const std::size_t last = std::min(first + part, total);
    read_next(buffer.get(), (last - first) * inner.count * width);
    const tbb::blocked_range<std::size_t> rows(first / row * inner.count,
                                               ((last - 1) / row + 1) * inner.count);
    tbb::parallel_for(rows, [&](const auto& range) {
      for (std::size_t index = range.begin(); index < range.end(); ++index) {
        const std::size_t o = index / inner.count;
        const std::size_t i = index % inner.count;
        const std::size_t begin = std::max(first, o * row);
        const std::size_t target = outer.planar_offset(o) + inner.planar_offset(i) + begin - o * row;
        gather(buffer.get() + ((begin - first) * inner.count + i) * width, inner.count,
               voxels + target * width, std::min(last, (o + 1) * row) - begin, width);
      }
    });
  }
}

}  // namespace volrender::io
