#include "renderer/backend/cuda_texture.hpp"

#include <algorithm>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

namespace volrender::cuda {
namespace {

struct ArrayTexture {
  Texture view;
  cudaArray_t array = nullptr;

  ArrayTexture() = default;
  ArrayTexture(const ArrayTexture&) = delete;
  ArrayTexture& operator=(const ArrayTexture&) = delete;

  ~ArrayTexture() {
    cudaStreamSynchronize(nullptr);  // Kernels may still read it
    if (view.object != 0) cudaDestroyTextureObject(view.object);
    if (view.surface != 0) cudaDestroySurfaceObject(view.surface);
    cudaFreeArray(array);
  }
};

cudaChannelFormatDesc channels_of(TexelFormat format) {
  const int components = format >= TexelFormat::snorm16x4 ? 4 : 1;
  const int bits = 8 * texel_bytes(format) / components;
  const int other_bits = components == 4 ? bits : 0;
  cudaChannelFormatKind kind = cudaChannelFormatKindFloat;
  if (format == TexelFormat::unorm8 || format == TexelFormat::unorm16) kind = cudaChannelFormatKindUnsigned;
  if (format == TexelFormat::snorm16 || format == TexelFormat::snorm16x4) kind = cudaChannelFormatKindSigned;
  return {bits, other_bits, other_bits, other_bits, kind};
}

cudaArray_t array_of(const Texture& texture) {
  cudaResourceDesc resource{};
  check(cudaGetTextureObjectResourceDesc(&resource, texture.object));
  return resource.res.array.array;
}

}  // namespace

OwnedTexture make_texture(const glm::ivec3& size, TexelFormat format) {
  const auto owner = std::make_shared<ArrayTexture>();
  owner->view.size = size;
  owner->view.format = format;
  const cudaChannelFormatDesc channels = channels_of(format);
  const cudaExtent extent{static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y),
                          static_cast<std::size_t>(size.z)};
  check(cudaMalloc3DArray(&owner->array, &channels, extent, cudaArraySurfaceLoadStore));

  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = owner->array;
  cudaTextureDesc sampling{};
  std::ranges::fill(sampling.addressMode, cudaAddressModeClamp);
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode =
      channels.f == cudaChannelFormatKindFloat ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  cudaTextureObject_t object = 0;
  check(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  owner->view.object = object;
  cudaSurfaceObject_t surface = 0;
  check(cudaCreateSurfaceObject(&surface, &resource));
  owner->view.surface = surface;
  return {owner, &owner->view};
}

Uploader::Stage& Uploader::next_stage(std::size_t bytes) {
  Stage& stage = stages_[turn_++ % stages_.size()];
  if (!stage.copied) stage.copied = make_event(cudaEventDisableTiming);
  check(cudaEventSynchronize(stage.copied.get()));
  if (stage.capacity < bytes) {
    stage.bytes = make_pinned_bytes(bytes);
    stage.capacity = bytes;
  }
  return stage;
}

void Uploader::wait_for_readers(Reuse reuse) {
  if (reuse == Reuse::after_all_work) check(cudaEventRecord(earlier_work_.get()));
  check(cudaStreamWaitEvent(stream_.get(), earlier_work_.get()));
  check(cudaEventRecord(earlier_work_.get()));
}

void Uploader::announce(const Event& copied) {
  check(cudaEventRecord(copied.get(), stream_.get()));
  check(cudaStreamWaitEvent(nullptr, copied.get()));
}

void Uploader::send(void* to, std::span<const std::byte> from, Reuse reuse) {
  wait_for_readers(reuse);
  check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyHostToDevice, stream_.get()));
  announce(sent_);
}

void Uploader::fill(const Texture& texture, const RowWriter& write_row, Reuse reuse) {
  constexpr std::size_t stage_bytes = 16 << 20;
  constexpr std::size_t task_bytes = 64 << 10;
  const glm::ivec3 size{texture.size.x, texture.size.y, std::max(texture.size.z, 1)};
  const std::size_t row_bytes = std::size_t{1} * size.x * texel_bytes(texture.format);
  const int stage_rows = static_cast<int>(stage_bytes / row_bytes);
  const int most_slices = std::max(stage_rows / size.y, 1);

  wait_for_readers(reuse);
  cudaMemcpy3DParms copy{};
  copy.dstArray = array_of(texture);
  copy.kind = cudaMemcpyHostToDevice;
  for (int z = 0; z < size.z; z += most_slices) {
    for (int y = 0; y < size.y; y += stage_rows) {
      const std::size_t rows = std::min(stage_rows, size.y - y);
      const std::size_t slices = std::min(most_slices, size.z - z);
      const Stage& stage = next_stage(rows * slices * row_bytes);
      const tbb::blocked_range<std::size_t> all_rows(0, rows * slices, task_bytes / row_bytes + 1);
      tbb::parallel_for(all_rows, [&](const auto& range) {
        for (std::size_t i = range.begin(); i != range.end(); ++i) {
          write_row(y + static_cast<int>(i % rows), z + static_cast<int>(i / rows),
                    stage.bytes.get() + i * row_bytes);
        }
      });
      copy.srcPtr = {stage.bytes.get(), row_bytes, static_cast<std::size_t>(size.x), rows};
      copy.dstPos = {0, static_cast<std::size_t>(y), static_cast<std::size_t>(z)};
      copy.extent = {static_cast<std::size_t>(size.x), rows, slices};
      check(cudaMemcpy3DAsync(&copy, stream_.get()));
      announce(stage.copied);
    }
  }
}

}  // namespace volrender::cuda
