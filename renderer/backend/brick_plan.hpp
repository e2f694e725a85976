#pragma once

#include "renderer/backend/brick_layout.hpp"
#include "renderer/backend/media.hpp"

namespace volrender {

/// How the media's voxels are held within a memory limit and a device's texture sizes.
struct BrickPlan {
  BrickLayout layout;
  int cell_edge = 4;
  std::size_t capacity = 0;         ///< How many bricks fit at once
  bool gradients_fit = false;       ///< Beside all the bricks
  std::size_t whole_bytes = 0;      ///< What one brick of all the voxels would take
  std::size_t host_pack_bytes = 0;  ///< For a PackStore of the bricks that do not fit
};

/// Throws an Error, with the amount needed, if not even the smallest bricks fit.
BrickPlan plan_bricks(const Device& device, const RendererOptions& options, const Media& media, int halo);

/// The bytes that the voxels may take, with their gradients and cells.
std::size_t room_for_volume(const Device& device, const RendererOptions& options);

/// As --memory-limit takes it, rounded up.
std::string size_text(std::size_t bytes);

}  // namespace volrender
