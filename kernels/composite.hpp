#pragma once

#include "kernels/shaders.hpp"

namespace volrender::VOLRENDER_LANES {

/// Emission and absorption by a transfer function. With `mixed`, several channels are mixed at each sample.
template <class Shader, Style style, bool mixed>
class Composite : public IntegratorBase {
 public:
  static constexpr bool has_fast_step = !mixed && !Shader::has_stars;
  static constexpr bool can_sift = has_fast_step && (Shader::uses_gradient || has_texture_units);
  static constexpr bool is_lit = Shader::uses_gradient;

  VOLRENDER_INLINE explicit Composite(const Tracing& tracing) : tracing_(tracing) {}

  VOLRENDER_INLINE void enter(const Interval& interval) {
    const float least = style == Style::back_to_front ? 0.0f : tracing_.params.least_transmittance;
    least_transmittance_ = select(interval.exists(), Real(least), 2.0f);
  }

  VOLRENDER_INLINE void take_care(const Interval& interval) { interval_ = interval; }

  VOLRENDER_INLINE Mask alive() const { return transmittance_ >= least_transmittance_; }

  VOLRENDER_INLINE Needs needs(const Beam& beam, Int slab) const {
    const MarchParams& params = tracing_.params;
    Needs needs = demands_near(beam, slab);
    needs.care = needs.care || everywhere(params.always_careful) ||
                 (needs.fine && everywhere(params.channels[0].sharp));
    return needs;
  }

  VOLRENDER_INLINE bool sifts() const { return tracing_.params.channels[0].has_surfaces; }

  VOLRENDER_INLINE Real texel_at(float t) const {
    return sample(tracing_.params.channels[0].values, tracing_.ray.voxel_at(t));
  }

  VOLRENDER_INLINE Mask shows(Real texel) const { return texel > tracing_.params.channels[0].to_level.zero; }

  /// A step of length 1 whose texel has been fetched.
  VOLRENDER_INLINE void take(Real texel) {
    const Channel& channel = tracing_.params.channels[0];
    const Level level(texel, channel.to_level);
    const Medium medium = classify(tracing_.table, channel.table.entry_count, level.value);
    absorb(medium.color, select(alive() && level.exists, medium.extinction, 0.0f));
  }

  /// Free of branches on a GPU, so that the fetches of unrolled copies are all issued before any is used.
  VOLRENDER_SHARED void step(Real t, float length, Mask wanted = everywhere(true)) {
    const Channel& channel = tracing_.params.channels[0];
    const Vec3 voxel = tracing_.ray.voxel_at(t);
    Vec3 gradient(0.0f);
    const Level level = [&] {
      if constexpr (Shader::uses_gradient && has_texture_units) {
        const Vec4 texel = sample4(channel.gradients, voxel);
        gradient = texel.xyz;
        const bool holds_value = channel.gradients.format == TexelFormat::snorm16x4;
        return Level(holds_value ? texel.w : sample(channel.values, voxel), channel.packed_to_level);
      } else {
        return level_at(channel, voxel);
      }
    }();
    const Medium medium = classify(tracing_.table, channel.table.entry_count, level.value);
    const Mask counts = wanted && alive() && level.exists;
    if constexpr (!has_texture_units) {
      if (!some(counts && medium.extinction > 0.0f)) return;
      if constexpr (Shader::uses_gradient) gradient = gradient_at<true>(channel, voxel, extra_fetches);
    }
    absorb(Shader::shade(tracing_, channel, medium, gradient, t),
           select(counts, medium.extinction * length, 0.0f));
  }

  VOLRENDER_SHARED void careful_step(Real from, Real to) {
    const MarchParams& params = tracing_.params;
    const Mask live = alive() && from < to;
    if (!some(live)) return;
    if constexpr (mixed) {
      Medium sum{Vec3(0.0f), 0.0f};
      VOLRENDER_ROLLED
      for (int i = 0; i < params.channel_count; ++i) {
        const Medium medium =
            lit_medium(params.channels[i], params.channels[i].table.entries, live, from, to);
        sum = {sum.color + medium.color * medium.extinction, sum.extinction + medium.extinction};
      }
      extra_fetches = extra_fetches + to_real(params.channel_count - 1);
      absorb(sum.color * (1.0f / max(sum.extinction, 1e-30f)), sum.extinction * (to - from));
    } else {
      const Medium medium = lit_medium(params.channels[0], tracing_.table, live, from, to);
      absorb(medium.color, medium.extinction * (to - from));
    }
  }

  VOLRENDER_INLINE Vec4 finish() const { return {color_, 1.0f - transmittance_}; }

  VOLRENDER_INLINE Gathered suspend() const {
    return {.color = color_, .opacity = Vec3(1.0f - transmittance_)};
  }

  VOLRENDER_INLINE void resume(const Gathered& gathered) {
    color_ = gathered.color;
    transmittance_ = 1.0f - gathered.opacity.x;
  }

 private:
  /// Extinction is 0 in lanes that are not live and where voxels are not finite.
  VOLRENDER_INLINE Medium medium_of(const Channel& channel, const TableEntry* table, Mask live, Real from,
                                    Real to) {
    const Ray& ray = tracing_.ray;
    const bool nearest = tracing_.params.nearest;
    const auto where = [](Mask mask, const Medium& medium) {
      return Medium{medium.color, select(mask, medium.extinction, 0.0f)};
    };
    if (channel.sharp && !nearest) {
      const Level first = level_at(channel, ray.voxel_at(from));
      const Level last = level_at(channel, ray.voxel_at(to));
      extra_fetches = extra_fetches + 1.0f;
      return where(live && first.exists && last.exists,
                   classify_between(channel.curve, first.bounded(), last.bounded()));
    }
    const Vec3 voxel = ray.voxel_at(0.5f * (from + to));
    const Level level = level_at(channel, nearest ? nearest_center(voxel) : voxel);
    if (nearest) return where(live && level.exists, classify(channel.curve, level.value));
    if constexpr (is_plain(style) && has_texture_units) {
      table_fetches = table_fetches + 1.0f;
      return where(live && level.exists, classify_by_texture(channel.table, level.value));
    } else {
      return where(live && level.exists, classify(table, channel.table.entry_count, level.value));
    }
  }

  VOLRENDER_INLINE Medium lit_medium(const Channel& channel, const TableEntry* table, Mask live, Real from,
                                     Real to) {
    Medium medium = medium_of(channel, table, live, from, to);
    const bool fades = channel.gradient_opacity_scale != 0.0f;
    if (!(Shader::uses_gradient || fades) || !some(medium.extinction > 0.0f)) return medium;

    const Real t = 0.5f * (from + to);
    Vec3 gradient = gradient_at<is_plain(style)>(channel, tracing_.ray.voxel_at(t), extra_fetches);
    if (fades) medium.extinction = medium.extinction * gradient_opacity(channel, gradient);
    if constexpr (Shader::uses_gradient) {
      if (tracing_.params.clip.face_steps > 0.0f)
        gradient = gradient_near_cut(tracing_, channel, interval_, gradient, t);
      medium.color = Shader::shade(tracing_, channel, medium, gradient, t);
      if constexpr (Shader::has_stars) count_star_loop(tracing_.params.stars, 1);
    }
    return medium;
  }

  VOLRENDER_INLINE void absorb(const Vec3& color, Real depth) {
    const Real passes = exp2(-depth);
    if constexpr (style == Style::back_to_front) {
      color_ = mix(color, color_, passes);
      transmittance_ = transmittance_ * passes;
    } else {
      const Real after = transmittance_ * passes;
      color_ = color_ + color * (transmittance_ - after);
      transmittance_ = after;
    }
  }

  const Tracing& tracing_;
  Interval interval_{0.0f, 0.0f, Vec3(0.0f)};
  Vec3 color_{0.0f};
  Real transmittance_ = 1.0f;
  Real least_transmittance_ = 0.0f;
};

}  // namespace volrender::VOLRENDER_LANES
