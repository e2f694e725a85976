#pragma once

// `run_item` for the jobs of picture_jobs.hpp.

#include <glm/common.hpp>

#include "kernels/passes/grid_ray.hpp"
#include "kernels/passes/picture_jobs.hpp"
#include "kernels/passes/random.hpp"
#include "kernels/tile.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE void run_item(const ShrinkJob& job, const glm::ivec3& node) {
  const Vec3 pitch(glm::vec3(job.from.size - 1) / glm::vec3(glm::max(job.to.size - 1, 1)));
  const bool scalar = job.from.format == TexelFormat::float32;
  Vec4 mean{Vec3(0.0f), 0.0f};
  for (int corner = 0; corner < 8; ++corner) {
    const glm::vec3 offset = 0.5f * glm::vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.25f;
    const Vec3 at = Vec3(glm::vec3(node) + offset) * pitch + Vec3(0.5f);
    const Vec4 texel = scalar ? Vec4{Vec3(0.0f), sample(job.from, at)} : sample4(job.from, at);
    mean = mix(mean, texel, 1.0f / to_real(corner + 1));
  }
  if (scalar) {
    store_texel(job.to, node, mean.w);
  } else {
    write(job.to, node, mean);
  }
}

VOLRENDER_INLINE Vec4 pixel_at(const glm::vec4* pixels, int index) {
  const glm::vec4& pixel = pixels[index];
  return {{pixel.x, pixel.y, pixel.z}, pixel.w};
}

VOLRENDER_INLINE void run_item(const EnlargeJob& job, const glm::ivec3& at) {
  const float x = job.first.x + to_real(at.x) * job.pitch, y = job.first.y + to_real(at.y) * job.pitch;
  const int column = min(to_int(x), job.coarse_size.x - 2), row = min(to_int(y), job.coarse_size.y - 2);
  const auto along_row = [&](int index) {
    return mix(pixel_at(job.coarse, index), pixel_at(job.coarse, index + 1), x - to_real(column));
  };
  const int index = row * job.coarse_size.x + column;
  Vec4 value = mix(along_row(index), along_row(index + job.coarse_size.x), y - to_real(row));
  if (!job.replaces) {
    const Vec4 own = pixel_at(job.pixels, at.y * job.width + at.x);
    value = {own.xyz + value.xyz, own.w};
  }
  job.pixels[at.y * job.width + at.x] = {value.xyz.x, value.xyz.y, value.xyz.z, value.w};
}

VOLRENDER_INLINE void run_item(const SpotJob& job, const glm::ivec3& at) {
  const Sightline& line = job.sightlines[at.x];
  const GridRay way(job.grid, Vec3(line.origin), Vec3(line.direction), line.near, line.far);
  if (!(way.near < way.far)) return;
  const int count = to_int((way.far - way.near) / job.stride) + 1;
  const float length = (way.far - way.near) / to_real(count);
  float depth = 0.0f;
  VOLRENDER_UNROLL(8)
  for (int i = 0; i < count; ++i) depth += way.extinction(job.grid, way.near + (to_real(i) + 0.5f) * length);
  const Vec3 passing = exp2(Vec3(job.reddening) * (-depth * length));
  job.spots[at.x].flux *= glm::vec3(passing.x, passing.y, passing.z);
}

VOLRENDER_INLINE void run_item(const ScreenJob& job, const glm::ivec3& at) {
  const int index = at.y * job.width + at.x;
  job.pixels[index] += job.more[index] * (1.0f - job.overlap * job.pixels[index]);
}

/// The share of a star's light in the pixel at (x, y) from it, as a telescope spreads it: a core, a halo and
/// four spikes. The shares add up to 1.
VOLRENDER_INLINE float point_spread(float x, float y, float blur, float radius) {
  const float core = blur * blur + 0.25f * radius * radius;
  const float squared = x * x + y * y;
  const float fading = 1.0f - squared / (150.0f * 150.0f * blur * blur + 9.0f * radius * radius);
  if (!(fading > 0.0f)) return 0.0f;
  const auto bell = [](float distance_squared, float variance) {
    return exp2(-0.5f / ln2 * distance_squared / variance);
  };
  const auto disc = [&](float width) {
    const float variance = core + (width * width - 1.0f) * blur * blur;
    return bell(squared, variance) / (2.0f * pi * variance);
  };
  const auto spike = [&](float along, float aside) {
    const float length = 13.0f * blur;
    return exp2(-abs(along) / (ln2 * length)) / (2.0f * length) * bell(aside * aside, core) *
           rsqrt(2.0f * pi * core);
  };
  return 0.968f * disc(1.0f) + 0.015f * disc(2.5f) + 0.006f * disc(6.0f) + 0.004f * disc(14.0f) +
         fading * (0.004f * disc(34.0f) + 0.0015f * (spike(x, y) + spike(y, x)));
}

VOLRENDER_INLINE void run_item(const FinishJob& job, const glm::ivec3& at) {
  Vec3 stars(0.0f);
  for (int i = 0; i < job.spot_count; ++i) {
    const Spot& spot = job.spots[i];
    stars = stars + Vec3(spot.flux) * point_spread(to_real(at.x) - spot.center.x,
                                                   to_real(at.y) - spot.center.y, job.blur, spot.radius);
  }
  const Vec4 pixel = pixel_at(job.pixels, at.y * job.target.size.x + at.x);
  // Blended colours count only as far as they cover.
  const float alpha = job.target.display.radiance ? pixel.w : mix(pixel.w, 1.0f, saturate(largest(stars)));
  store_pixel(job.target, {at.x - at.x % tile_width, at.y - at.y % tile_height}, {pixel.xyz + stars, alpha});
}

}  // namespace volrender::VOLRENDER_LANES
