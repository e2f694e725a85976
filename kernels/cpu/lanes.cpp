// Compiled once for each instruction set.

#include "kernels/cpu/kernels.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/marcher.hpp"
#include "kernels/shadow_lanes.hpp"

namespace volrender::cpu {
namespace {

using namespace VOLRENDER_LANES;

template <Kind kind, Style style, int factor>
void draw(const MarchParams& params, const glm::ivec2& low, const glm::ivec2& high) {
  for (int y = low.y; y < high.y; y += tile_height) {
    for (int x = low.x; x < high.x; x += tile_width) {
      if (misses_volume(params.piece, {x, y}, {x + tile_width, y + tile_height})) {
        store_background(params.target, {x, y});
      } else {
        march_tile<kind, style, factor>(params, {x, y}, params.channels[0].table.entries);
      }
    }
  }
}

struct Drawers {
  template <Kind kind, Style style, int factor>
  static DrawPixels at() {
    return &draw<kind, style, factor>;
  }
};

__attribute__((flatten)) void run_lane_row(const LaneJob& job, int y, int z) {
  std::visit(
      [&](const auto& one) {
        for (int x = 0; x < one.extent.x; x += lane_count) run_lanes(one, {x, y, z});
      },
      job);
}

}  // namespace

const Kernels VOLRENDER_KERNELS{
    VOLRENDER_KERNELS_NAME, {tile_width, tile_height}, &kernel_for<Drawers>, &run_lane_row};

}  // namespace volrender::cpu
