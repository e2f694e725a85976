#pragma once

#include "kernels/cuda/launch.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/marcher.hpp"

// With fewer registers the compiler spills, or waits for each fetch before it issues the next. With more, too
// few warps are resident to hide the fetches.
#if CUDART_VERSION >= 12040
#define VOLRENDER_REGISTER_LIMIT __maxnreg__(72)
#else
#define VOLRENDER_REGISTER_LIMIT __launch_bounds__(896)
#endif

namespace volrender::cuda {

__device__ inline void clear_tiles(const Target& target, warp::Tile tile, int end_x, int pitch) {
#pragma unroll 1
  for (; tile.x < end_x; tile.x += pitch) warp::store_background(target, tile);
}

template <Kind kind, Style style, int factor>
__global__ void VOLRENDER_REGISTER_LIMIT march(const __grid_constant__ MarchParams params) {
  static_assert(warp_pixels.x == warp::tile_width && warp_pixels.y == warp::tile_height);
  const glm::ivec2 block_size =
      glm::ivec2(blockDim.y, blockDim.z) * glm::ivec2(warp::tile_width, warp::tile_height);
  // Rows start from the middle outwards: the last, which leave the GPU half idle, are then the emptiest.
  const int outwards = static_cast<int>(blockIdx.y + 1) / 2;
  const int row = static_cast<int>(gridDim.y - 1) / 2 + ((blockIdx.y & 1) != 0 ? outwards : -outwards);
  const glm::ivec2 corner =
      glm::ivec2(params.piece.low.x, first_pixel(params.piece).y) + glm::ivec2(blockIdx.x, row) * block_size;
  const warp::Tile tile{corner.x + static_cast<int>(threadIdx.y) * warp::tile_width,
                        corner.y + static_cast<int>(threadIdx.z) * warp::tile_height};
  if (warp::misses_volume(params.piece, corner, corner + block_size)) {
    const bool is_last = corner.x >= params.piece.high.x;
    clear_tiles(params.target, tile, is_last ? params.target.size.x : tile.x + 1, block_size.x);
    if (is_last) clear_tiles(params.target, {tile.x - corner.x, tile.y}, params.piece.low.x, block_size.x);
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
