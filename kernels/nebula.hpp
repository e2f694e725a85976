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
    const Mask care = dust.care || near || everywhere(params.always_careful);
    const Mask follows_dust = care || everywhere(!shares_light());
    return {dust.samples,
            dust.fine || (dust.medium && follows_dust) || clearance < 4.0f * params.stars.near_distance,
            (dust.fine && follows_dust) || near, care};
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
  /// Where the shadow grid is much coarser than the steps, the light is smooth even if the dust is not. A
  /// long stride then takes several samples of the dust, and runs the star loop once for them all.
  VOLRENDER_INLINE bool shares_light() const { return tracing_.params.stars.shadow_cell > 3.0f; }

  VOLRENDER_INLINE Real extinction_at(const Vec3& voxel) const {
    const Real level = level_at(tracing_.params.channels[0], voxel).value;
    return select(level > 0.0f && level <= huge, level * tracing_.params.dust.extinction, 0.0f);
  }

  /// The mean over a stride. It moves `t` from the middle to the centre of what the eye sees of the dust.
  VOLRENDER_INLINE Real extinction_over(Real& t, Real length) const {
    Real total = 0.0f, seen = 1e-30f, moment = 0.0f, passing = 1.0f;
    VOLRENDER_UNROLL(4)
    for (int i = 0; i < 4; ++i) {
      const float offset = 0.25f * static_cast<float>(i) - 0.375f;
      const Real extinction = extinction_at(tracing_.ray.voxel_at(t + offset * length));
      total = total + extinction;
      seen = seen + extinction * passing;
      moment = moment + extinction * passing * offset;
      passing = passing * saturate(1.0f - 0.15f * length * extinction);
    }
    t = t + length * moment / seen;
    return 0.25f * total;
  }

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
    Real extinction;
    if (!careful && shares_light()) {
      extinction = extinction_over(t, length);
      extra_fetches = extra_fetches + 3.0f;
    } else {
      extinction = extinction_at(careful && params.nearest ? nearest_center(voxel) : voxel);
    }
    const Mask dusty = live && extinction > 0.0f;
    if (!some(dusty)) return;

    extinction = select(dusty, extinction, 0.0f);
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
