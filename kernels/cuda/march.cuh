#pragma once

#include "kernels/cuda/launch.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/marcher.hpp"

namespace volrender::cuda {

/// Two of the largest blocks fit a multiprocessor at 64 registers a thread. A star loop needs more.
template <Kind kind, Style style, int factor>
__global__ void __launch_bounds__(most_block_threads, has_star_loop(kind) ? 1 : 2)
    march(const __grid_constant__ MarchParams params) {
  static_assert(warp_pixels.x == warp::tile_width && warp_pixels.y == warp::tile_height);
  const glm::ivec2 block_size =
      glm::ivec2(blockDim.y, blockDim.z) * glm::ivec2(warp::tile_width, warp::tile_height);
  const glm::ivec2 corner = first_pixel(params.piece) + glm::ivec2(blockIdx.x, blockIdx.y) * block_size;
  const warp::Tile tile{corner.x + static_cast<int>(threadIdx.y) * warp::tile_width,
                        corner.y + static_cast<int>(threadIdx.z) * warp::tile_height};
  if (warp::misses_volume(params.piece, corner, corner + block_size)) {
    warp::store_background(params.target, tile);
    return;
  }
  // In shared memory, the transfer table leaves the texture units to the volume.
  extern __shared__ float4 table[];
  if constexpr (keeps_table(kind, style)) {
    const TransferTable& source = params.channels[0].table;
    const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * warp::lane_count + threadIdx.x;
#pragma unroll 1
    for (int i = thread; i < 2 * (source.entry_count + 1); i += warp::lane_count * blockDim.y * blockDim.z) {
      table[i] = reinterpret_cast<const float4*>(source.entries)[i];
    }
    __syncthreads();
  }
  warp::march_tile<kind, style, factor>(params, tile, reinterpret_cast<const TableEntry*>(table));
}

struct MarchKernels {
  template <Kind kind, Style style, int factor>
  static MarchKernel at() {
    return reinterpret_cast<MarchKernel>(&march<kind, style, factor>);
  }
};

}  // namespace volrender::cuda
