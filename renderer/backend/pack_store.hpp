#pragma once

#include <array>

#include "renderer/backend/device.hpp"

namespace volrender {

/// The texels of one texture in a PackStore. It is valid while the store is.
struct PackedTexels {
  std::span<const std::byte> bytes;
  std::uint32_t unit = 1;
};

/// Textures packed without loss, in host memory that a device copies from by itself. Scans shrink to about a
/// third, and bringing one back takes no work from the host's cores.
class PackStore {
 public:
  static constexpr int longest_side = 256;

  /// Every texture has this `size`, and texels of at most `texel_bytes`.
  PackStore(Device& device, const glm::ivec3& size, int texel_bytes, std::size_t most_host_bytes);

  /// What a store takes of the device's own memory.
  static std::size_t device_bytes(const glm::ivec3& size, int texel_bytes);

  /// Nothing once a texture has not fitted. The texels must differ by multiples of `unit`.
  std::optional<PackedTexels> pack(const Texture& texture, std::uint32_t unit);

  void unpack(const PackedTexels& packed, const Texture& texture);

 private:
  /// Empty if there is no room.
  std::span<std::byte> take(std::size_t bytes);

  Device& device_;
  std::array<Buffer<std::uint64_t>, 2> words_;  ///< One arrives while the other is unpacked
  std::size_t turn_ = 0;
  std::vector<std::shared_ptr<std::byte[]>> chunks_;
  std::span<std::byte> free_;  ///< Of the last chunk
  std::size_t host_bytes_left_;
  bool full_ = false;
};

}  // namespace volrender
