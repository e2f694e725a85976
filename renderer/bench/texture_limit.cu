#include <vector>

#include "renderer/bench/gpu.hpp"
#include "renderer/bench/texture_limit.hpp"
#include "renderer/bench/timing.hpp"

namespace volrender {
namespace {

constexpr int side = 16;  // Small enough to stay in the first-level cache
constexpr int blocks = 8192, block_threads = 256, fetches_per_thread = 512;

struct Probe {
  cudaTextureObject_t texture;
  float* sums;
};

/// A warp is a tile of 8x4 close rays, as in a renderer.
template <int dimensions>
__global__ void fetch_repeatedly(Probe probe) {
  const float x = 2.3F + 0.25F * (threadIdx.x % 8), y = 2.3F + 0.25F * (threadIdx.x / 8 % 4);
  float along = 0.0F, sum = 0.0F;
#pragma unroll 8
  for (int i = 0; i < fetches_per_thread; ++i) {
    along += 0.02F;
    sum += dimensions == 3 ? tex3D<float>(probe.texture, x, y, 2.3F + along)
                           : tex2D<float>(probe.texture, x, y + along);
  }
  probe.sums[blockIdx.x * block_threads + threadIdx.x] = sum;
}

template <int dimensions>
double fetches_per_second() {
  const std::size_t depth = dimensions == 3 ? side : 0;
  std::vector<float> texels(side * side * (dimensions == 3 ? side : 1));
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = 0.37F * (i % 11);
  const GpuTexture texture(cudaCreateChannelDesc<float>(), {side, side, depth},
                           std::as_bytes(std::span(texels)), cudaFilterModeLinear);
  const GpuMemory sums = allocate_on_gpu(sizeof(float) * blocks * block_threads);
  Probe probe{texture.object(), static_cast<float*>(sums.get())};
  const Contender launch = [&] {
    return std::vector{time_kernel(reinterpret_cast<const void*>(fetch_repeatedly<dimensions>), blocks,
                                   block_threads, &probe)};
  };
  const Timing timing = measure({&launch, 1}, {.seconds = 0.03, .warm_up_seconds = 0.01}).front();
  return 1000.0 * blocks * block_threads * fetches_per_thread / timing.median_ms;
}

}  // namespace

TextureLimit measure_texture_limit() { return {fetches_per_second<3>(), fetches_per_second<2>()}; }

}  // namespace volrender
