#include "renderer/bench/gpu.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/backend/cuda_handles.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

void check_cuda(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // So that the next call does not report it again
  throw Error(fmt::format("CUDA cannot {}: {}", action, cudaGetErrorString(status)));
}

int gpu_architecture() {
  int device = 0, major = 0, minor = 0;
  check_cuda(cudaGetDevice(&device), "find a GPU");
  check_cuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device), "describe the GPU");
  check_cuda(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, device), "describe the GPU");
  return 10 * major + minor;
}

GpuMemory allocate_on_gpu(std::size_t bytes) {
  void* memory = nullptr;
  check_cuda(cudaMalloc(&memory, bytes), "allocate memory");
  return {memory, cudaFree};
}

GpuMemory copy_to_gpu(std::span<const std::byte> bytes) {
  if (bytes.empty()) return {nullptr, cudaFree};
  GpuMemory memory = allocate_on_gpu(bytes.size());
  check_cuda(cudaMemcpy(memory.get(), bytes.data(), bytes.size(), cudaMemcpyHostToDevice), "copy to the GPU");
  return memory;
}

GpuTexture::GpuTexture(const cudaChannelFormatDesc& format, const cudaExtent& extent,
                       std::span<const std::byte> texels, cudaTextureFilterMode filter) {
  cudaResourceDesc resource{};
  if (extent.height == 0) {
    row_ = copy_to_gpu(texels);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {row_.get(), format, texels.size()};
  } else {
    cudaArray_t array = nullptr;
    check_cuda(cudaMalloc3DArray(&array, &format, extent), "allocate a texture");
    array_.reset(array);
    cudaMemcpy3DParms copy{};
    copy.extent = {extent.width, extent.height, std::max<std::size_t>(extent.depth, 1)};
    const std::size_t row_bytes = texels.size() / (copy.extent.height * copy.extent.depth);
    copy.srcPtr = {const_cast<std::byte*>(texels.data()), row_bytes, extent.width, extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    check_cuda(cudaMemcpy3D(&copy), "fill a texture");
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
  }
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, cudaAddressModeClamp);
  sampling.filterMode = filter;
  sampling.readMode = cudaReadModeElementType;
  check_cuda(cudaCreateTextureObject(&object_, &resource, &sampling, nullptr), "make a texture");
}

GpuTexture::~GpuTexture() { cudaDestroyTextureObject(object_); }

double time_kernel(const void* kernel, int blocks, int block_threads, void* argument) {
  const auto start = cuda::make_event(), end = cuda::make_event();
  check_cuda(cudaEventRecord(start.get()), "start timing");
  check_cuda(cudaLaunchKernel(kernel, dim3(blocks), dim3(block_threads), &argument, 0, nullptr),
             "start a kernel");
  check_cuda(cudaEventRecord(end.get()), "stop timing");
  check_cuda(cudaEventSynchronize(end.get()), "run a kernel");
  float elapsed_ms = 0.0F;
  check_cuda(cudaEventElapsedTime(&elapsed_ms, start.get(), end.get()), "read a time");
  return elapsed_ms;
}

}  // namespace volrender
