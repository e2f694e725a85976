#include "renderer/backend/pack_store.hpp"

#include <algorithm>

namespace volrender {
namespace {

std::size_t most_words(const glm::ivec3& size, int texel_bytes) {
  return 1 + count_of(Pack{.texture = {.size = size}}.blocks()) * (1 + 8 * texel_bytes);
}

}  // namespace

PackStore::PackStore(Device& device, const glm::ivec3& size, int texel_bytes, std::size_t most_host_bytes)
    : device_(device), host_bytes_left_(most_host_bytes) {
  for (auto& words : words_) words = device.allocate<std::uint64_t>(most_words(size, texel_bytes));
}

std::size_t PackStore::device_bytes(const glm::ivec3& size, int texel_bytes) {
  return std::tuple_size_v<decltype(words_)> * most_words(size, texel_bytes) * sizeof(std::uint64_t);
}

std::span<std::byte> PackStore::take(std::size_t bytes) {
  constexpr std::size_t chunk_bytes = 128 << 20;  // Locking pages takes long, and more so a few at a time
  if (bytes > free_.size()) {
    const std::size_t size = std::min(std::max(bytes, chunk_bytes), host_bytes_left_);
    if (size < bytes || !chunks_.emplace_back(device_.allocate_on_host(size))) return {};
    free_ = {chunks_.back().get(), size};
    host_bytes_left_ -= size;
  }
  return std::exchange(free_, free_.subspan(bytes)).first(bytes);
}

std::optional<PackedTexels> PackStore::pack(const Texture& texture, std::uint32_t unit) {
  if (full_) return std::nullopt;
  const Pack pack{texture, words_[0].get(), unit};
  std::uint64_t length = 1 + count_of(pack.blocks());
  device_.upload(pack.words, std::as_bytes(std::span(&length, 1)));
  device_.run(PackJob{pack.blocks(), pack});
  device_.download(std::as_writable_bytes(std::span(&length, 1)), pack.words);

  const std::span<std::byte> bytes = take(length * sizeof(std::uint64_t));
  full_ = bytes.empty();
  if (full_) return std::nullopt;
  device_.download(bytes, pack.words);
  return PackedTexels{bytes, unit};
}

void PackStore::unpack(const PackedTexels& packed, const Texture& texture) {
  const Pack pack{texture, words_[turn_++ % words_.size()].get(), packed.unit};
  device_.send(pack.words, packed.bytes, Reuse::beside_latest_work);
  device_.run(UnpackJob{{texture.size.x, texture.size.y, pack.blocks().z}, pack});
}

}  // namespace volrender
