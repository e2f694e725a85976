#include "renderer/volume/hash.hpp"

#include <algorithm>
#include <vector>

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <xxhash.h>

namespace volrender {

std::string content_hash(const Volume& volume) {
  constexpr std::size_t block_bytes = std::size_t{1} << 20;
  const std::size_t size = volume.size_bytes();
  const std::size_t blocks = (size + block_bytes - 1) / block_bytes;
  constexpr std::size_t most_blocks = 256;
  const std::size_t taken = std::min(blocks, most_blocks);
  std::vector<XXH128_hash_t> parts(taken);
  tbb::parallel_for(std::size_t{0}, taken, [&](std::size_t part) {
    const std::size_t start = (taken == blocks ? part : part * (blocks - 1) / (taken - 1)) * block_bytes;
    parts[part] = XXH3_128bits(volume.voxels.get() + start, std::min(block_bytes, size - start));
  });
  const std::string shape = fmt::format("{} {} {} {} {} {} {:.17g} {:.17g}", volume.dims.x, volume.dims.y,
                                        volume.dims.z, volume.channels, volume.frames, name_of(volume.type),
                                        volume.rescale.slope, volume.rescale.intercept);
  parts.push_back(XXH3_128bits(shape.data(), shape.size()));
  const XXH128_hash_t hash = XXH3_128bits(parts.data(), parts.size() * sizeof(XXH128_hash_t));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace volrender
