#pragma once

// How a sample's transfer colour is lit.

#include "kernels/integrator.hpp"
#include "kernels/star_loop.hpp"

namespace volrender::VOLRENDER_LANES {

struct Unlit {
  static constexpr bool uses_gradient = false;
  static constexpr bool has_stars = false;

  VOLRENDER_INLINE static Vec3 shade(const Tracing&, const Channel&, const Medium& medium, const Vec3&,
                                     Real) {
    return medium.color;
  }
};

struct Headlight {
  static constexpr bool uses_gradient = true;
  static constexpr bool has_stars = false;

  VOLRENDER_INLINE static Vec3 shade(const Tracing& tracing, const Channel&, const Medium& medium,
                                     const Vec3& gradient, Real) {
    const Surface& surface = tracing.params.surface;
    const Real facing = abs(dot(gradient, tracing.ray.direction)) * inverse_length(gradient);
    const Vec3 color = medium.color * (surface.ambient + surface.diffuse * facing);
    // On a GPU a branch would keep the fetches of unrolled copies apart.
    if (!has_texture_units && surface.specular == 0.0f) return color;
    return color + Vec3(surface.specular * power(facing, surface.shininess));
  }
};

/// The gradient's direction, turned towards the eye.
VOLRENDER_INLINE Vec3 facing_normal(const Vec3& gradient, const Vec3& view) {
  return normalize(gradient) * select(dot(gradient, view) > 0.0f, Real(-1.0f), 1.0f);
}

/// A sample scatters like a cloud where the gradient is weak, and reflects like a surface where it is strong.
template <Style style, int factor>
struct Starlight {
  static constexpr bool uses_gradient = true;
  static constexpr bool has_stars = true;

  VOLRENDER_SHARED static Vec3 shade(const Tracing& tracing, const Channel& channel, const Medium& medium,
                                     const Vec3& gradient, Real t) {
    const StarField& stars = tracing.params.stars;
    const Surface& surface = tracing.params.surface;
    const Vec3& view = tracing.ray.direction;
    const Vec3 normal = facing_normal(gradient, view);
    const Real steepness = dot(gradient, gradient);
    const Real towards_eye = -dot(normal, view);
    // The normal flips where it is at right angles to the ray. On a dense surface that is the outline, but
    // inside a cloud it would be a seam, so there the surface's share fades away first.
    const Real density = 0.5f * stars.shadow_cell * medium.extinction;
    const Real shown = saturate(4.0f * towards_eye + density * density);
    const Real solidity =
        shown * steepness / (steepness + channel.surface_gradient * channel.surface_gradient);
    const Vec3 matte = medium.color * (surface.diffuse * solidity);
    const Vec3 cloudy = medium.color * (surface.diffuse * (1.0f - solidity));
    const Real glossy = surface.specular * solidity;
    const Scatter<is_plain(style)> scatter(stars, medium.extinction, Vec3(1.0f));

    // The shadow grid blurs a surface over its cells. Looking from just outside keeps it from shading itself.
    const Vec3 point = tracing.ray.at(t);
    const Vec3 outside = point + normal * (2.0f * stars.shadow_cell * solidity);
    const Real softening = stars.near_distance * stars.near_distance;
    const Vec3 lit = sum_over_stars<style, factor>(stars, point, outside, view, [&](const StarSample& star) {
      const Real towards_star = dot(normal, star.direction);
      const Real towards_half = saturate((towards_star + towards_eye) * rsqrt(2.001f - 2.0f * star.cosine));
      const Real highlight = glossy * power(towards_half, surface.shininess) * saturate(4.0f * towards_star);
      const Vec3 reflected = matte * saturate(towards_star) + cloudy * scatter(star.cosine) + Vec3(highlight);
      const Real inverse_square = star.inverse_distance * star.inverse_distance;
      return Vec3(star.source.intensity) * reflected *
             (exp2(-star.depth) * min(inverse_square, 1.0f / softening));
    });
    return medium.color * surface.ambient + lit;
  }
};

/// The gradient to shade with: near a cut, the data's own gives way to the normal of the cut.
VOLRENDER_INLINE Vec3 gradient_near_cut(const Tracing& tracing, const Channel& channel,
                                        const Interval& interval, const Vec3& gradient, Real t) {
  const Real nearness = saturate(2.0f - 2.0f * (t - interval.face_t) / tracing.params.clip.face_steps);
  const Real weight = nearness * dot(interval.face, interval.face);
  if (!some(weight > 0.0f)) return gradient;
  const Vec3 normal = normalize(mix(facing_normal(gradient, tracing.ray.direction), interval.face, weight));
  const Real size = max(sqrt(dot(gradient, gradient)), 16.0f * channel.surface_gradient * weight);
  return select(weight > 0.0f, normal * size, gradient);
}

/// From the stored gradients if there are any. Adds the fetches made to `fetches`.
template <bool plain>
VOLRENDER_INLINE Vec3 gradient_at(const Channel& channel, const Vec3& voxel, Real& fetches) {
  if (!plain && has_stored_gradients(channel)) {
    fetches = fetches + 1.0f;
    return sample4(channel.gradients, voxel).xyz * channel.gradient_scale;
  }
  fetches = fetches + 6.0f;
  return gradient_by_differences(channel, voxel);
}

}  // namespace volrender::VOLRENDER_LANES
