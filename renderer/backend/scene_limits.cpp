#include "renderer/backend/scene_limits.hpp"

#include <algorithm>
#include <climits>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

void check_count(std::size_t count, std::size_t most, const char* what) {
  if (count > most) throw Error(fmt::format("The scene has {} {}, and the limit is {}.", count, what, most));
}

void check_index(int index, int count, const char* what) {
  if (index < 0 || index >= count) {
    throw Error(fmt::format("There is no {} {}: the volume has {}, counted from 0.", what, index, count));
  }
}

}  // namespace

void check_drawable(const Volume& volume, const Scene& scene, const PixelRegion& region) {
  if (!volume.voxels || volume.dims.x < 1 || volume.dims.y < 1 || volume.dims.z < 1)
    throw Error("The volume has no voxels.");
  if (scene.size.x < 1 || scene.size.y < 1 || region.size.x < 1 || region.size.y < 1 ||
      std::int64_t{region.size.x} * region.size.y > INT_MAX) {
    throw Error(fmt::format("A frame of {}x{} pixels cannot be drawn.", region.size.x, region.size.y));
  }
  if (!(scene.step >= smallest_step && scene.step <= largest_step)) {
    throw Error(fmt::format("The step must be from {} to {}.", smallest_step, largest_step));
  }
  check_count(scene.stars.size(), most_stars, "stars");
  check_count(scene.clip_planes.size(), most_clip_planes, "clipping planes");
  check_count(scene.transfers.size(), most_transfers, "transfer functions");
  check_index(scene.frame, volume.frames, "frame");
  for (const Transfer& transfer : scene.transfers) check_index(transfer.channel, volume.channels, "channel");
  const auto lacks_points = [](const Transfer& transfer) { return transfer.points.empty(); };
  if (scene.mode != Mode::nebula &&
      (scene.transfers.empty() || std::ranges::any_of(scene.transfers, lacks_points))) {
    throw Error("The scene has no transfer function.");
  }
}

}  // namespace volrender
