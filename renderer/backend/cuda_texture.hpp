#pragma once

#include <array>

#include "renderer/backend/cuda_handles.hpp"
#include "renderer/backend/device.hpp"

namespace volrender::cuda {

OwnedTexture make_texture(const glm::ivec3& size, TexelFormat format);

/// Fills textures through page-locked buffers: all cores write one while the bus carries another, on a stream
/// of its own so that kernels can run meanwhile.
class Uploader {
 public:
  void fill(const Texture& texture, const RowWriter& write_row, Reuse reuse);

  /// `from` is page-locked already.
  void send(void* to, std::span<const std::byte> from, Reuse reuse);

 private:
  struct Stage {
    PinnedBytes bytes;
    std::size_t capacity = 0;
    Event copied;
  };

  Stage& next_stage(std::size_t bytes);
  void wait_for_readers(Reuse reuse);
  /// Later kernels wait for the copies so far.
  void announce(const Event& copied);

  std::array<Stage, 3> stages_;
  std::size_t turn_ = 0;
  Stream stream_ = make_stream(cudaStreamNonBlocking);
  Event sent_ = make_event(cudaEventDisableTiming);
  Event earlier_work_ = make_event(cudaEventDisableTiming);  ///< All that came before the last fill
};

}  // namespace volrender::cuda
