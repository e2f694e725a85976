#pragma once

// What the CUDA files offer to host code.

#include <algorithm>

#include "kernels/jobs.hpp"

namespace volrender::cuda {

/// The kernel takes a MarchParams. Its blocks are (32, tiles across, tiles down) threads.
using MarchKernel = const void*;

/// Whether the kernel needs dynamic shared memory for the first channel's transfer table.
constexpr bool keeps_table(Kind kind, Style style) { return kind <= Kind::starlit && !is_plain(style); }

inline constexpr int most_block_threads = 512;
inline constexpr glm::ivec2 warp_pixels{8, 4};

/// Starting a block takes longer than clearing its pixels. So the blocks of a row begin where rays can meet
/// the volume, and one more at its end clears the background on both sides.
inline glm::ivec2 march_blocks(const MarchParams& params, const glm::ivec2& block_pixels) {
  const Piece& piece = params.piece;
  const int width = std::min(piece.high.x, params.target.size.x) - piece.low.x;
  const int height = end_pixel(params).y - first_pixel(piece).y;
  const bool clears = piece.task != Piece::Task::brick && width < params.target.size.x;
  return (glm::ivec2(width, height) + block_pixels - 1) / block_pixels + glm::ivec2(clears ? 1 : 0, 0);
}

MarchKernel plain_light_kernel(const KernelChoice& choice);  ///< Kind::unlit and Kind::headlit
MarchKernel star_kernel(const KernelChoice& choice);         ///< Kind::starlit and Kind::nebula
MarchKernel other_kernel(const KernelChoice& choice);

/// Start a job on the default stream.
void launch(const ItemJob& job);
void launch(const LaneJob& job);

}  // namespace volrender::cuda
