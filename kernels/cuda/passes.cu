#include "kernels/passes/diffuse.hpp"
#include "kernels/passes/launch.hpp"
#include "kernels/passes/majorants.hpp"
#include "kernels/passes/pass.hpp"
#include "kernels/passes/picture.hpp"
#include "kernels/passes/tracer.hpp"

namespace volrender::cuda {
namespace {

constexpr int block_tiles = 2;  ///< Side by side

/// Each warp takes a tile, as in the marcher.
template <class Job>
__global__ void __launch_bounds__(block_tiles* warp::lane_count, 8)
    run_pass(const __grid_constant__ Job job, const glm::ivec3 extent) {
  static_assert(sizeof job + sizeof extent <= 4096, "CUDA's limit on kernel parameters");
  const warp::Tile tile{static_cast<int>(blockIdx.x * block_tiles + threadIdx.y) * warp::tile_width,
                        static_cast<int>(blockIdx.y) * warp::tile_height};
  const glm::ivec3 at(tile.column(), tile.row(), blockIdx.z);
  if (at.x < extent.x && at.y < extent.y) warp::run_item(job, at);
}

}  // namespace

void launch(const Pass& pass, const glm::ivec3& extent) {
  const glm::ivec3 block{block_tiles * warp::tile_width, warp::tile_height, 1};
  const glm::ivec3 grid = (extent + block - 1) / block;
  std::visit(
      [&](const auto& job) {
        run_pass<<<dim3(grid.x, grid.y, grid.z), dim3(warp::lane_count, block_tiles)>>>(job, extent);
      },
      pass.job);
}

}  // namespace volrender::cuda
