#include "renderer/scene/dust.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/format.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace volrender {

Field dust_of(const Volume& volume, const Scene& scene) {
  const int channel = scene.transfers.empty() ? 0 : scene.transfers.front().channel;
  return volume.field(std::min(channel, volume.channels - 1), std::min(scene.frame, volume.frames - 1));
}

std::optional<std::string> dust_note(const Volume& volume, const Scene& scene) {
  if (scene.mode != Mode::nebula) return std::nullopt;
  const Field field = dust_of(volume, scene);
  const std::size_t count = with_voxel_type(field.type, [&]<class T>(T) {
    const auto* const voxels = reinterpret_cast<const T*>(field.voxels);
    const auto is_empty = [&](T stored) {
      const double value = field.rescale.apply(static_cast<double>(stored));
      return value < 0.0 || !std::isfinite(value);
    };
    return tbb::parallel_reduce(
        tbb::blocked_range(voxels, voxels + field.count(), 1 << 16), std::size_t{0},
        [&](const auto& range, std::size_t sum) {
          return sum + std::count_if(range.begin(), range.end(), is_empty);
        },
        std::plus{});
  });
  if (count == 0) return std::nullopt;
  return fmt::format("{} of {} voxels are negative, NaN or infinite, and count as empty", count,
                     field.count());
}

}  // namespace volrender
