#pragma once

// `run_lanes` for the jobs that build the stars' optical depths. The outermost nodes of their grid lie on the
// faces of the box.

#include "kernels/classify.hpp"
#include "kernels/jobs.hpp"
#include "kernels/ray.hpp"

namespace volrender::VOLRENDER_LANES {

/// The nodes of a thread's lanes: a row that starts at `first`.
VOLRENDER_INLINE Vec3 row_of_nodes(const glm::ivec3& first) {
  const Int x = own_lanes == 1 ? Int(first.x) : first.x + lane_index();
  return {to_real(x), static_cast<float>(first.y), static_cast<float>(first.z)};
}

VOLRENDER_INLINE void write_row(const Texture& grid, const glm::ivec3& first, Real lanes) {
  float values[own_lanes];
  unpack(lanes, values);
  for (int lane = 0; lane < own_lanes && first.x + lane < grid.size.x; ++lane) {
    store_texel(grid, {first.x + lane, first.y, first.z}, values[lane]);
  }
}

VOLRENDER_INLINE Real extinction_at(const ExtinctionJob& job, const Vec3& point) {
  const Vec3 centered = transform(job.to_voxels.linear, point);
  const Mask owned =
      largest(Vec3(job.box.low) - centered) <= 0.0f && largest(centered - Vec3(job.box.high)) < 0.0f;
  const Mask kept = owned && survives_planes(job.clip, point);
  Real sum = 0.0f;
  if (!some(kept)) return sum;
  const Vec3 voxel = centered + Vec3(job.to_voxels.offset);
  for (int i = 0; i < job.channel_count; ++i) {
    const Channel& channel = job.channels[i];
    const Level level = level_at(channel, job.nearest ? nearest_center(voxel) : voxel);
    const Medium medium = channel.sharp || job.nearest
                              ? classify(channel.curve, level.value)
                              : classify(channel.table.entries, channel.table.entry_count, level.value);
    Real extinction = select(kept && level.exists, medium.extinction, 0.0f);
    if (channel.gradient_opacity_scale != 0.0f && some(extinction > 0.0f)) {
      extinction = extinction * gradient_opacity(channel, gradient_by_differences(channel, voxel));
    }
    sum = sum + extinction;
  }
  return sum;
}

VOLRENDER_SHARED void run_lanes(const ExtinctionJob& job, const glm::ivec3& item) {
  const glm::ivec3 first = job.first_node + item;
  const Vec3 node = row_of_nodes(first);
  const Vec3 last = Vec3(glm::vec3(job.nodes - 1));
  const int count = job.samples_per_axis;
  const auto offset = [count](int i) {
    return (static_cast<float>(i) + 0.5f) / static_cast<float>(count) - 0.5f;
  };
  Real sum = 0.0f;
  for (int i = 0; i < count * count * count; ++i) {
    const Vec3 at = node + Vec3(offset(i % count), offset(i / count % count), offset(i / (count * count)));
    sum = sum +
          min(extinction_at(job, transform(job.to_march, clamp(at, Vec3(0.0f), last))), job.most_extinction);
  }
  float means[own_lanes];
  unpack(sum / static_cast<float>(count * count * count), means);
  float* const row = job.sums + std::ptrdiff_t{first.z * job.nodes.y + first.y} * job.nodes.x + first.x;
  for (int lane = 0; lane < own_lanes && item.x + lane < job.extent.x; ++lane) row[lane] += means[lane];
}

VOLRENDER_SHARED void run_lanes(const DepthJob& job, const glm::ivec3& first) {
  const Vec3 node = row_of_nodes(first);
  const Vec3 offset = Vec3(job.star) - node;
  const Vec3 in_steps = transform(job.to_march, offset);
  const Real inverse_distance = inverse_length(in_steps);
  const Vec3 per_step = offset * inverse_distance;

  // The way ends at the star or at the box.
  const auto to_face = [](Real at, Real rate, int size) {
    return select(abs(rate) < 1e-7f, huge,
                  (select(rate > 0.0f, Real(to_real(size - 1)), 0.0f) - at) / nonzero(rate));
  };
  const Real way =
      min(min(dot(in_steps, in_steps) * inverse_distance, to_face(node.x, per_step.x, job.extent.x)),
          min(to_face(node.y, per_step.y, job.extent.y), to_face(node.z, per_step.z, job.extent.z)));
  Real depth = 0.0f;
  for (int i = 0; i < DepthJob::radix; ++i) {
    const float start = static_cast<float>(i) * job.stretch;
    const Real length = min(way - start, job.stretch);
    if (!some(length > 0.0f)) break;
    const Real t = job.first ? start + 0.5f * length : Real(start);
    const Real value = sample(job.from, node + Vec3(0.5f) + per_step * t);
    depth = depth + select(length > 0.0f, job.first ? value * length : value, 0.0f);
  }
  write_row(job.to, first, depth);
}

}  // namespace volrender::VOLRENDER_LANES
