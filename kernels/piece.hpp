#pragma once

// Marching a volume one brick at a time, with each ray's state kept in between.

#include "kernels/ray.hpp"
#include "kernels/tile.hpp"

namespace volrender::VOLRENDER_LANES {

/// A RayState for each lane.
struct Gathered {
  Vec3 color{0.0f};
  Real value = 0.0f;
  Vec3 opacity{0.0f};
  Real length = 0.0f;
};

/// Leaves the steps whose middles are in the brick. Neighbours compute their common face from the same
/// figures, so each step belongs to exactly one of them and there is no seam.
VOLRENDER_INLINE void keep_own_steps(Interval& interval, const MarchParams& params, const Ray& ray) {
  const Vec3 origin = transform(params.view.to_voxels.linear, ray.origin);
  const Vec3& rate = ray.direction_voxels;
  const Vec3 inverse{1.0f / nonzero(rate.x), 1.0f / nonzero(rate.y), 1.0f / nonzero(rate.z)};
  const Vec3 low = (Vec3(params.piece.box.low) - origin) * inverse;
  const Vec3 high = (Vec3(params.piece.box.high) - origin) * inverse;
  const Real near = max(min(low.x, high.x), max(min(low.y, high.y), min(low.z, high.z)));
  const Real far = min(max(low.x, high.x), min(max(low.y, high.y), max(low.z, high.z)));
  interval.near = max(interval.near, floor(near + 0.5f));
  interval.far = min(interval.far, floor(far + 0.5f));
}

VOLRENDER_INLINE Gathered load_states(const RayState* states, const glm::ivec2& size, const Tile& tile) {
  const Int pixel = tile.index_in(size);
  const Vec4 first = gather_vec4(&states->color.x, pixel, 2);
  const Vec4 second = gather_vec4(&states->opacity.x, pixel, 2);
  return {first.xyz, first.w, second.xyz, second.w};
}

/// Other lanes are left alone: bricks that share no ray run at the same time.
VOLRENDER_INLINE void store_states(RayState* states, const glm::ivec2& size, const Tile& tile, Mask changed,
                                   const Gathered& gathered) {
  store_floats(&states->color, 2, size, tile, changed, {gathered.color, gathered.value});
  store_floats(&states->opacity, 2, size, tile, changed, {gathered.opacity, gathered.length});
}

VOLRENDER_INLINE void add_floats(void* pixels, const glm::ivec2& size, const Tile& tile, Mask changed,
                                 const Vec4& more) {
  const Vec4 before = gather_vec4(static_cast<const float*>(pixels), tile.index_in(size), 1);
  store_floats(pixels, 1, size, tile, changed, {before.xyz + more.xyz, before.w + more.w});
}

}  // namespace volrender::VOLRENDER_LANES
