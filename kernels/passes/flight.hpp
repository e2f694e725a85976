#pragma once

// Light along one ray of a path, by ratio tracking: points fall at random, as densely as the majorants say,
// and each takes from the light its extinction over the majorant. No step length enters, so there is no bias.

#include "kernels/classify.hpp"
#include "kernels/passes/random.hpp"
#include "kernels/passes/trace_jobs.hpp"
#include "kernels/ray.hpp"

namespace volrender::VOLRENDER_LANES {

/// What a path carries from ray to ray.
struct Walker {
  const TraceJob& job;
  Random random;
  int samples = 0;  ///< Of the volume
};

VOLRENDER_INLINE Medium medium_at(const TraceJob& job, const Channel& channel, const Vec3& voxel) {
  const Level level = level_at(channel, job.nearest ? nearest_center(voxel) : voxel);
  if (!level.exists) return {Vec3(0.0f), 0.0f};
  Medium medium = classify(channel.curve, level.value);
  if (channel.gradient_opacity_scale != 0.0f && medium.extinction > 0.0f) {
    medium.extinction *= gradient_opacity(channel, gradient_by_differences(channel, voxel));
  }
  return medium;
}

VOLRENDER_INLINE float extinction_at(const TraceJob& job, const Vec3& voxel) {
  float extinction = 0.0f;
  VOLRENDER_ROLLED
  for (int i = 0; i < job.channel_count; ++i) extinction += medium_at(job, job.channels[i], voxel).extinction;
  return extinction;
}

/// A stretch of a ray over which one majorant holds.
struct Stretch {
  float end;
  float majorant;
};

/// `pace` is the inverse of the ray's direction in voxels.
VOLRENDER_INLINE Stretch stretch_from(const Majorants& blocks, const Ray& ray, const Vec3& pace, float t) {
  const float edge = to_real(blocks.edge);
  const float inside = t * 1.000001f + 1e-3f;
  const Vec3 block = floor((ray.voxel_at(inside) - Vec3(0.5f)) * (1.0f / edge));
  const auto index = [](float at, int count) { return min(max(to_int(at), 0), count - 1); };
  const glm::ivec3& size = blocks.size;
  const float value = blocks.values[(index(block.z, size.z) * size.y + index(block.y, size.y)) * size.x +
                                    index(block.x, size.x)];
  const float reach = (0.5f + max(-value, 0.0f)) * edge;
  const Vec3 ends = ((block + Vec3(0.5f)) * edge + Vec3(0.5f) - ray.origin_voxels) * pace + abs(pace) * reach;
  return {max(min(ends.x, min(ends.y, ends.z)), inside), max(value, 0.0f)};
}

struct Flight {
  Vec3 passed;         ///< The light that gets to the end
  Vec3 stopped{0.0f};  ///< The rest
  /// One of the points that stopped light, picked by how much, stands for them all.
  float t = 0.0f;
  Vec3 taken{0.0f};
  Vec3 face{0.0f};  ///< The normal of a cut, if the point is just behind one

  VOLRENDER_INLINE bool collides() const { return sum(taken) > 0.0f; }
  VOLRENDER_INLINE Vec3 weight() const { return taken * (sum(stopped) / sum(taken)); }
};

/// Follows `light` up to t = `end`. Without `picks`, only `passed` is found.
template <bool picks>
VOLRENDER_INLINE Flight fly(Walker& walker, const Ray& ray, float end, const Vec3& light) {
  const TraceJob& job = walker.job;
  const Vec3& rate = ray.direction_voxels;
  const Vec3 pace{1.0f / nonzero(rate.x), 1.0f / nonzero(rate.y), 1.0f / nonzero(rate.z)};
  const float faint = largest(light) * (picks ? 1.0f / 16.0f : 1.0f / 8.0f);
  Flight flight{light};
  float depth = walker.random.depth();
  VOLRENDER_ROLLED
  for (int part = 0; part < part_count(job.clip); ++part) {
    const Interval interval = clip_ray<picks>(job, ray, part);
    const float far = min(interval.far, end);
    Stretch stretch{-huge, 0.0f};
    VOLRENDER_ROLLED
    for (float t = interval.near; t < far;) {
      if (t >= stretch.end) stretch = stretch_from(job.majorants, ray, pace, t);
      const float room = stretch.majorant * (min(stretch.end, far) - t);
      if (depth >= room) {
        depth -= room;
        t = stretch.end;
        continue;
      }
      t += depth / stretch.majorant;
      depth = walker.random.depth();
      ++walker.samples;
      const float share = extinction_at(job, ray.voxel_at(t)) / stretch.majorant;
      if (share <= 0.0f) continue;

      const Vec3 taken = flight.passed * clamp(Vec3(job.reddening) * share, Vec3(0.0f), Vec3(1.0f));
      flight.passed = flight.passed - taken;
      if constexpr (picks) {
        flight.stopped = flight.stopped + taken;
        if (walker.random() * sum(flight.stopped) < sum(taken)) {
          flight.t = t;
          flight.taken = taken;
          flight.face = t - interval.near < job.clip.face_steps ? interval.face : Vec3(0.0f);
        }
      }
      if (!survives(flight.passed, faint, walker.random)) return flight;
    }
  }
  return flight;
}

}  // namespace volrender::VOLRENDER_LANES
