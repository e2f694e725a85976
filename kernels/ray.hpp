#pragma once

#include "kernels/lanes.hpp"
#include "kernels/march_params.hpp"
#include "kernels/repeat.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE Vec3 transform(const Affine& map, const Vec3& point) {
  return Vec3(map.offset) + transform(map.linear, point);
}

struct Ray {
  Vec3 origin;     ///< In march space
  Vec3 direction;  ///< Of unit length
  Vec3 origin_voxels;
  Vec3 direction_voxels;

  Ray() = default;
  VOLRENDER_INLINE Ray(const Vec3& from, const Vec3& along, const Affine& to_voxels)
      : origin(from),
        direction(along),
        origin_voxels(transform(to_voxels, from)),
        direction_voxels(transform(to_voxels.linear, along)) {}

  VOLRENDER_INLINE Vec3 at(Real t) const { return origin + direction * t; }
  VOLRENDER_INLINE Vec3 voxel_at(Real t) const { return origin_voxels + direction_voxels * t; }
};

VOLRENDER_INLINE Ray pixel_ray(const View& view, Real x, Real y) {
  const Vec3 pixel{x, y, 1.0f};
  return {transform(view.origin, pixel), normalize(transform(view.direction, pixel)), view.to_voxels};
}

/// A stretch of a ray. It is empty unless near < far.
struct Interval {
  Real near;
  Real far;
  Vec3 face;  ///< The normal of the cut that the ray enters by, towards the eye; zero where there is none
  Real face_t = 0.0f;  ///< Where that cut is, which may be in an earlier brick

  VOLRENDER_INLINE Mask exists() const { return near < far; }

  VOLRENDER_INLINE void start_after(Real t, const Vec3& normal) {
    face = select(t > near, normal, face);
    near = max(near, t);
    face_t = near;
  }
};

/// A rate of change that can be divided by. A ray that runs along a face then meets it at infinity, on the
/// side that its origin decides, and never at NaN.
VOLRENDER_INLINE Real nonzero(Real rate) { return select(abs(rate) < 1e-20f, Real(1e-20f), rate); }

template <bool with_faces>
VOLRENDER_INLINE void clip_to_axis(Interval& interval, const auto& params, int axis, Real origin,
                                   Real direction) {
  const Clip& clip = params.clip;
  const Real inverse = 1.0f / nonzero(direction);
  const Real to_low = (clip.low[axis] - origin) * inverse;
  const Real to_high = (clip.high[axis] - origin) * inverse;
  interval.far = min(interval.far, max(to_low, to_high));
  if (with_faces && clip.face_steps > 0.0f) {
    const Vec3 face =
        select(inverse > 0.0f, Vec3(clip.cut_normals[axis][0]), Vec3(clip.cut_normals[axis][1]));
    interval.start_after(min(to_low, to_high), face);
  } else {
    interval.near = max(interval.near, min(to_low, to_high));
  }
}

/// Where the ray is on the side of every plane that `side` picks: 1 for the kept side, -1 for the other.
/// `exit` becomes the outward normal where it leaves.
VOLRENDER_INLINE void clip_to_planes(Interval& interval, Vec3& exit, const Clip& clip, const Ray& ray,
                                     float side) {
  VOLRENDER_ROLLED
  for (int i = 0; i < clip.plane_count; ++i) {
    const glm::vec4& plane = clip.planes[i];
    const Vec3 normal = Vec3(plane.x, plane.y, plane.z) * side;
    const Real rate = nonzero(dot(normal, ray.direction));
    const Real t = -(dot(normal, ray.origin) + plane.w * side) / rate;
    const Mask leaves = rate > 0.0f && t < interval.far;
    interval.start_after(select(rate < 0.0f, t, -huge), normal);
    interval.far = select(leaves, t, interval.far);
    exit = select(leaves, normal, exit);
  }
}

/// A cutaway leaves a part of the ray before it and a part behind it.
VOLRENDER_INLINE int part_count(const Clip& clip) { return clip.cutaway ? 2 : 1; }

/// The stretch of the ray that is in the volume and survives clipping. `params` has a `view` and a `clip`.
template <bool with_faces>
VOLRENDER_INLINE Interval clip_ray(const auto& params, const Ray& ray, int part) {
  Interval interval{0.0f, huge, Vec3(0.0f)};
  clip_to_axis<with_faces>(interval, params, 0, ray.origin_voxels.x, ray.direction_voxels.x);
  clip_to_axis<with_faces>(interval, params, 1, ray.origin_voxels.y, ray.direction_voxels.y);
  clip_to_axis<with_faces>(interval, params, 2, ray.origin_voxels.z, ray.direction_voxels.z);
  if (params.clip.plane_count == 0) return interval;

  Vec3 exit(0.0f);
  if (!params.clip.cutaway) {
    clip_to_planes(interval, exit, params.clip, ray, 1.0f);
    return interval;
  }
  Interval removed{-huge, huge, Vec3(0.0f)};
  clip_to_planes(removed, exit, params.clip, ray, -1.0f);
  if (part == 0) {
    interval.far = select(removed.exists(), min(interval.far, removed.near), interval.far);
  } else {
    interval.start_after(select(removed.exists(), removed.far, huge), exit * -1.0f);
  }
  return interval;
}

/// Whether clipping planes leave a point of march space.
VOLRENDER_INLINE Mask survives_planes(const Clip& clip, const Vec3& point) {
  Real height = clip.cutaway ? huge : -huge;
  for (int i = 0; i < clip.plane_count; ++i) {
    const glm::vec4& plane = clip.planes[i];
    const Real above = dot(Vec3(plane.x, plane.y, plane.z), point) + plane.w;
    height = clip.cutaway ? min(height, above) : max(height, above);
  }
  return height <= 0.0f;
}

}  // namespace volrender::VOLRENDER_LANES
