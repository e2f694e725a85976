#pragma once

// Error checks and owners for the CUDA runtime's handles.

#include <memory>
#include <string>
#include <type_traits>

#include <cuda_runtime_api.h>

#include "renderer/volume/error.hpp"

namespace volrender::cuda {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // So that the next call does not report it again
  if (status == cudaErrorMemoryAllocation) {
    throw Error("The GPU is out of memory. Close other programs that use it, or set a lower --memory-limit.");
  }
  throw Error(std::string("CUDA failed: ") + cudaGetErrorString(status));
}

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, Destroy<cudaEventDestroy>>;
using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroy<cudaStreamDestroy>>;
using PinnedBytes = std::unique_ptr<std::byte, Destroy<cudaFreeHost>>;

inline Event make_event(unsigned flags = cudaEventDefault) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags));
  return Event(event);
}

inline Stream make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags));
  return Stream(stream);
}

inline PinnedBytes make_pinned_bytes(std::size_t count) {
  void* bytes = nullptr;
  check(cudaMallocHost(&bytes, count));
  return PinnedBytes(static_cast<std::byte*>(bytes));
}

}  // namespace volrender::cuda
