#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/passes/extinction_grid.hpp"
#include "renderer/backend/march_space.hpp"

namespace volrender {

/// What light passes read of the shadows. They need no voxels, so they serve volumes of any size.
struct LightField {
  ExtinctionGrid grid;
  std::uint64_t version = 0;  ///< Changes with the extinctions

  /// From the box that reaches from 0 to `size` along the grid's axes, to march space.
  Affine to_march(const glm::ivec3& size) const {
    const glm::mat3 nodes = glm::inverse(grid.from_march.linear);
    const glm::vec3 pitch = glm::vec3(grid.texture.size - 1) / glm::vec3(size);
    return {{nodes[0] * pitch.x, nodes[1] * pitch.y, nodes[2] * pitch.z},
            nodes * (0.5f - grid.from_march.offset)};
  }

  /// The box's edges, in steps.
  glm::vec3 sides() const {
    const glm::mat3 edges = to_march(glm::ivec3(1)).linear;
    return {glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2])};
  }

  glm::vec3 center() const {
    const Affine box = to_march(glm::ivec3(2));
    return box.offset + box.linear * glm::vec3(1.0f);
  }

  /// The largest spacing of the nodes, in steps.
  float spacing() const { return static_cast<float>(largest(sides() / glm::vec3(grid.texture.size - 1))); }

  /// Cells of about `edge` steps that fill the box, and are no finer than the grid.
  glm::ivec3 cells_of(float edge) const {
    return glm::ivec3(glm::clamp(sides() / edge + 0.5f, glm::vec3(1.0f), glm::vec3(grid.texture.size - 1)));
  }
};

}  // namespace volrender
