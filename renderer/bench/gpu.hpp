#pragma once

// What kernels other than the renderer's need to be run and timed. Only in builds with CUDA.

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>

namespace volrender {

/// Throws an Error that says what was being done.
void check_cuda(cudaError_t status, const char* action);

/// Of the current device, such as 90.
int gpu_architecture();

using GpuMemory = std::unique_ptr<void, cudaError_t (*)(void*)>;

GpuMemory allocate_on_gpu(std::size_t bytes);
GpuMemory copy_to_gpu(std::span<const std::byte> bytes);

/// Unnormalised, clamped coordinates. An extent's unused sides are 0; with a width alone, it is for
/// tex1Dfetch.
class GpuTexture {
 public:
  GpuTexture(const cudaChannelFormatDesc& format, const cudaExtent& extent, std::span<const std::byte> texels,
             cudaTextureFilterMode filter);
  ~GpuTexture();
  GpuTexture(const GpuTexture&) = delete;
  GpuTexture& operator=(const GpuTexture&) = delete;

  cudaTextureObject_t object() const { return object_; }

 private:
  GpuMemory row_{nullptr, cudaFree};
  std::unique_ptr<cudaArray, cudaError_t (*)(cudaArray_t)> array_{nullptr, cudaFreeArray};
  cudaTextureObject_t object_ = 0;
};

/// Runs a kernel of one argument, and returns its milliseconds by CUDA events.
double time_kernel(const void* kernel, int blocks, int block_threads, void* argument);

}  // namespace volrender
