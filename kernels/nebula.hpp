#pragma once

#include "kernels/integrator.hpp"
#include "kernels/star_loop.hpp"

namespace volrender::VOLRENDER_LANES {

/// Dust that scatters star light, with a transmittance for each colour.
template <Style style, int factor>
class Nebula : public IntegratorBase {
 public:
  VOLRENDER_INLINE explicit Nebula(const Tracing& tracing) : tracing_(tracing) {}

  VOLRENDER_INLINE void enter(const Interval& interval) {
    const float least = style == Style::back_to_front ? 0.0f : tracing_.params.least_transmittance;
    least_transmittance_ = select(interval.exists(), Real(least), 2.0f);
  }

  VOLRENDER_INLINE Mask alive() const { return transmittance_.y >= least_transmittance_; }

  /// Light changes fastest near a star, so the stride shortens there.
  VOLRENDER_SHARED Needs needs(const Beam& beam, Int slab) const {
    const MarchParams& params = tracing_.params;
    const Real t = beam.middle_of(slab);
    const Vec3 middle = beam.axis().at(t);
    Real nearest_squared = huge;
    VOLRENDER_ROLLED
    for (int i = 0; i < params.stars.count; ++i) {
      const Vec3 offset = Vec3(params.stars.sources[i].position) - middle;
      nearest_squared = min(nearest_squared, dot(offset, offset));
    }
    const Real clearance = sqrt(nearest_squared) - beam.radius_at(t);
    const Mask near = clearance < params.stars.near_distance;
    const Needs dust = demands_near(beam, slab);
    return {dust.samples, dust.medium || clearance < 4.0f * params.stars.near_distance, dust.fine || near,
            dust.care || near || everywhere(params.always_careful)};
  }

  VOLRENDER_SHARED void step(float t, float length) { scatter<false>(alive(), t, length); }

  VOLRENDER_SHARED void careful_step(Real from, Real to) {
    const Mask live = alive() && from < to;
    if (some(live)) scatter<true>(live, 0.5f * (from + to), max(to - from, 1e-6f));
  }

  VOLRENDER_INLINE Vec4 finish() const { return {radiance_, 1.0f - transmittance_.y}; }

  VOLRENDER_INLINE Gathered suspend() const {
    return {.color = radiance_, .opacity = Vec3(1.0f) - transmittance_};
  }

  VOLRENDER_INLINE void resume(const Gathered& gathered) {
    radiance_ = gathered.color;
    transmittance_ = Vec3(1.0f) - gathered.opacity;
  }

 private:
  /// The mean of 1 / r^2 over a step. Its value at the middle would sparkle as steps slide past the star.
  VOLRENDER_SHARED static Real mean_inverse_square(const StarSample& star, const Vec3& view, Real length) {
    const Real distance = 1.0f / star.inverse_distance;
    const Vec3 across = (star.direction - view * star.cosine) * distance;
    const Real miss_squared = dot(across, across) + 1e-4f;  // A ray through the star stays finite
    const Real along = distance * star.cosine;
    // The step subtends the angle atan2(y, x) at the star.
    const Real y = sqrt(miss_squared) * length;
    const Real x = miss_squared + along * along - 0.25f * length * length;
    const Real hypotenuse = sqrt(x * x + y * y);
    return 2.0f * atan(select(x > 0.0f, y / (hypotenuse + x), (hypotenuse - x) / y)) / y;
  }

  /// 1 - 2^-depth, which subtraction alone would lose in thin dust.
  VOLRENDER_INLINE static Real absorbed(Real depth) {
    const Real natural = depth * 0.69314718f;
    return select(natural < 0.01f, natural * (1.0f - 0.5f * natural), 1.0f - exp2(-depth));
  }

  template <bool careful>
  VOLRENDER_INLINE void scatter(Mask live, Real t, Real length) {
    const MarchParams& params = tracing_.params;
    const Ray& ray = tracing_.ray;
    const Vec3 voxel = ray.voxel_at(t);
    const Real level =
        level_at(params.channels[0], careful && params.nearest ? nearest_center(voxel) : voxel).value;
    const Mask dusty = live && level > 0.0f && level <= huge;
    if (!some(dusty)) return;

    const Real extinction = select(dusty, level * params.dust.extinction, 0.0f);
    const Vec3 reddening(params.dust.reddening);
    const Scatter<is_plain(style)> phase(params.stars, extinction, reddening);
    const Vec3 point = ray.at(t);
    Vec3 light =
        sum_over_stars<style, factor>(params.stars, point, point, ray.direction, [&](const StarSample& star) {
          Real inverse_square = star.inverse_distance * star.inverse_distance;
          if constexpr (careful) {
            const Mask near = star.inverse_distance * params.stars.near_distance > 1.0f;
            if (some(near))
              inverse_square = select(near, mean_inverse_square(star, ray.direction, length), inverse_square);
          }
          return Vec3(star.source.intensity) *
                 (exp2(reddening * -star.depth) * phase(star.cosine) * inverse_square);
        });
    count_star_loop(params.stars, is_plain(style) ? 3 : 1);
    const DustMedium& dust = params.dust;
    if (dust.diffuse.size.x != 0) {
      const Vec3 node = transform(params.stars.to_shadow, point) - Vec3(0.5f);
      light =
          light + sample4(dust.diffuse, node * Vec3(dust.diffuse_cells_per_node)).xyz * dust.diffuse_scale;
      extra_fetches = extra_fetches + 1.0f;
    }

    const Vec3 depth = reddening * (extinction * length);
    const Vec3 taken{absorbed(depth.x), absorbed(depth.y), absorbed(depth.z)};
    const Vec3 scattered = select(dusty, (light * dust.albedo + Vec3(dust.emission)) * taken, Vec3(0.0f));
    if constexpr (style == Style::back_to_front) {
      radiance_ = radiance_ - radiance_ * taken + scattered;
    } else {
      radiance_ = radiance_ + transmittance_ * scattered;
    }
    transmittance_ = transmittance_ - transmittance_ * taken;
  }

  const Tracing& tracing_;
  Vec3 radiance_{0.0f};
  Vec3 transmittance_{1.0f};
  Real least_transmittance_ = 0.0f;
};

}  // namespace volrender::VOLRENDER_LANES
