#include "kernels/cuda/launch.hpp"
#include "kernels/items.hpp"
#include "kernels/shadow_lanes.hpp"

namespace volrender::cuda {
namespace {

template <bool by_lanes, class Job>
__global__ void run_job(const __grid_constant__ Job job) {
  const glm::ivec3 at(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                      blockIdx.z * blockDim.z + threadIdx.z);
  if (at.x >= job.extent.x || at.y >= job.extent.y || at.z >= job.extent.z) return;
  if constexpr (by_lanes) {
    warp::run_lanes(job, at);
  } else {
    warp::run_item(job, at);
  }
}

template <bool by_lanes, class Job>
void start(const Job& job) {
  constexpr glm::ivec3 block{16, 4, 4};
  const glm::ivec3 grid = (job.extent + block - 1) / block;
  run_job<by_lanes><<<dim3(grid.x, grid.y, grid.z), dim3(block.x, block.y, block.z)>>>(job);
}

}  // namespace

void launch(const ItemJob& job) {
  std::visit([](const auto& one) { start<false>(one); }, job);
}

void launch(const LaneJob& job) {
  std::visit([](const auto& one) { start<true>(one); }, job);
}

}  // namespace volrender::cuda
