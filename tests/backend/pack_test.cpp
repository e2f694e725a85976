// Packed bricks, where their texels can be read. bricks_test.cpp draws with them on a GPU.

#include <cstring>
#include <random>

#include <gtest/gtest.h>

#include "renderer/backend/pack_store.hpp"

namespace volrender::test {
namespace {

constexpr glm::ivec3 size{13, 8, 10};

/// Texels whose bits are `bits_of(index)`.
OwnedTexture texture(Device& device, TexelFormat format, const auto& bits_of) {
  OwnedTexture made = device.make_texture(size, format);
  for (std::size_t i = 0; i < count_of(size); ++i) {
    const auto bits = static_cast<std::uint32_t>(bits_of(i));
    std::memcpy(made->texels + i * texel_bytes(format), &bits, texel_bytes(format));
  }
  return made;
}

TEST(Packs, GiveBackTexelsOfEveryFormatAndSpread) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same texels every time
  const auto device = make_cpu_device("");
  PackStore store(*device, size, 4, 1 << 20);
  for (const TexelFormat format : {TexelFormat::unorm8, TexelFormat::unorm16, TexelFormat::float32}) {
    const int width = 8 * texel_bytes(format);
    for (int bits = 0; bits <= width; ++bits) {
      const std::uint32_t unit = bits + 3 < width ? 5 : 1, lowest = bits + 3 < width ? 1u << (width - 2) : 0;
      const OwnedTexture original = texture(*device, format, [&](std::size_t) {
        return lowest + unit * (std::uint64_t{random()} >> (32 - bits));
      });
      const OwnedTexture copy = texture(*device, format, [](std::size_t) { return 1; });
      store.unpack(store.pack(*original, unit).value_or(PackedTexels{}), *copy);
      EXPECT_EQ(std::memcmp(copy->texels, original->texels, count_of(size) * texel_bytes(format)), 0)
          << bits << " of " << width;
    }
  }
}

TEST(Packs, TakeOnlyTheBitsThatVaryAndStopAtTheirLimit) {
  constexpr std::size_t blocks = std::size_t{4} * 2 * 3, bytes = 8 * (1 + blocks * (1 + 2));
  const auto device = make_cpu_device("");
  // Every block has four values, 16 apart.
  const OwnedTexture stripes =
      texture(*device, TexelFormat::unorm16, [](std::size_t i) { return 9000 + i / size.x % 4 * 16; });
  PackStore store(*device, size, 2, 3 * bytes - 1);
  for (int i = 0; i < 2; ++i)
    EXPECT_EQ(store.pack(*stripes, 16).value_or(PackedTexels{}).bytes.size(), bytes);
  EXPECT_FALSE(store.pack(*stripes, 16));
}

}  // namespace
}  // namespace volrender::test
