#pragma once

#include "kernels/passes/extinction_grid.hpp"
#include "kernels/ray.hpp"
#include "kernels/sampler.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE Vec3 last_node(const Texture& grid) { return Vec3(glm::vec3(grid.size - 1)); }

/// The part of a stretch of a ray that lies within the extinction grid.
struct GridRay {
  Ray ray;
  float near, far;

  VOLRENDER_INLINE GridRay(const ExtinctionGrid& grid, const Vec3& origin, const Vec3& direction, float from,
                           float to)
      : ray(origin, direction, grid.from_march), near(from), far(to) {
    const auto clip = [&](float at, float rate, float last) {
      const float low = (0.5f - at) / nonzero(rate), high = (last + 0.5f - at) / nonzero(rate);
      near = max(near, min(low, high));
      far = min(far, max(low, high));
    };
    const Vec3 last = last_node(grid.texture);
    clip(ray.origin_voxels.x, ray.direction_voxels.x, last.x);
    clip(ray.origin_voxels.y, ray.direction_voxels.y, last.y);
    clip(ray.origin_voxels.z, ray.direction_voxels.z, last.z);
  }

  VOLRENDER_INLINE float extinction(const ExtinctionGrid& grid, float t) const {
    return sample(grid.texture, ray.voxel_at(t));
  }
};

}  // namespace volrender::VOLRENDER_LANES
