#pragma once

#include "kernels/shaders.hpp"

namespace volrender::VOLRENDER_LANES {

/// The first place where the level crosses 0, in either direction. Samples lie at the ends of
/// steps, so that a crossing is always between two samples of one slab.
template <class Shader>
class Isosurface : public IntegratorBase {
 public:
  static constexpr bool is_lit = Shader::has_stars;

  VOLRENDER_INLINE explicit Isosurface(const Tracing& tracing) : tracing_(tracing) {}

  VOLRENDER_INLINE void enter(const Interval& interval) { inside_ = interval.exists(); }

  /// Stars light a solid, whose inside is dark. So a ray that enters in it ends at that face.
  VOLRENDER_INLINE void sample_face(const Interval& interval, Real& samples) {
    if constexpr (Shader::has_stars) {
      const Mask at_face =
          alive() && interval.near <= interval.face_t && dot(interval.face, interval.face) > 0.0f;
      if (!some(at_face)) return;
      const Channel& channel = tracing_.params.channels[0];
      const Level level = level_at(channel, tracing_.ray.voxel_at(select(at_face, interval.near, 0.0f)));
      const Mask solid = at_face && level.exists && classify(channel.curve, level.value).extinction > 0.0f;
      samples = select(solid, samples + 1.0f, samples);
      hit_from_ = select(solid, interval.near, hit_from_);
      hit_to_ = select(solid, interval.near, hit_to_);
      face_ = select(solid, interval.face, face_);
    }
  }

  VOLRENDER_INLINE Mask alive() const { return inside_ && !hit() && earlier_.w <= 0.0f; }

  VOLRENDER_INLINE Needs needs(const Beam& beam, Int slab) const { return demands_near(beam, slab); }

  /// Before the first step of a segment.
  VOLRENDER_INLINE void begin_at(Real t) {
    previous_ = height_at(t);
    extra_fetches = extra_fetches + 1.0f;
  }

  VOLRENDER_INLINE void step(float t, float length) {
    advance(alive(), t - 0.5f * length, t + 0.5f * length);
  }
  VOLRENDER_INLINE void careful_step(Real from, Real to) { advance(alive() && from < to, from, to); }

  VOLRENDER_SHARED Vec4 finish() {
    if (!some(hit())) return earlier_;
    const Channel& channel = tracing_.params.channels[0];
    const Real t = refined_hit();
    Vec3 gradient(0.0f);
    if constexpr (Shader::uses_gradient) {
      // One gradient for each ray is not worth storing. Its length says "wholly a surface".
      gradient = normalize(gradient_at<true>(channel, tracing_.ray.voxel_at(t), extra_fetches));
      gradient = select(dot(face_, face_) > 0.0f, face_, gradient) * (16.0f * channel.surface_gradient);
    }
    if constexpr (Shader::has_stars) count_star_loop(tracing_.params.stars, 1);
    const Vec3 color = Shader::shade(tracing_, channel, {tracing_.params.iso_color, 1.0f}, gradient, t);
    return {select(hit(), color, earlier_.xyz), select(hit(), Real(1.0f), earlier_.w)};
  }

  VOLRENDER_INLINE Gathered suspend() {
    const Vec4 pixel = finish();
    return {.color = pixel.xyz, .opacity = Vec3(pixel.w)};
  }

  VOLRENDER_INLINE void resume(const Gathered& gathered) { earlier_ = {gathered.color, gathered.opacity.x}; }

 private:
  VOLRENDER_INLINE Mask hit() const { return hit_to_ > 0.0f; }

  VOLRENDER_INLINE Real height_at(Real t) const {
    return level_at(tracing_.params.channels[0], tracing_.ray.voxel_at(t)).value;
  }

  VOLRENDER_INLINE static Mask crosses(Real a, Real b) {
    return (a < 0.0f && b >= 0.0f) || (a >= 0.0f && b < 0.0f);
  }

  VOLRENDER_INLINE void advance(Mask live, Real from, Real to) {
    const Real height = height_at(to);
    const Mask found = live && crosses(previous_, height);
    hit_from_ = select(found, from, hit_from_);
    hit_to_ = select(found, to, hit_to_);
    previous_ = height;
  }

  /// Two halvings of the step, then a secant.
  VOLRENDER_INLINE Real refined_hit() {
    Real from = hit_from_, to = hit_to_;
    Real before = height_at(from), after = height_at(to);
    for (int i = 0; i < 2; ++i) {
      const Real middle = 0.5f * (from + to);
      const Real height = height_at(middle);
      const Mask in_front = crosses(before, height);
      to = select(in_front, middle, to);
      after = select(in_front, height, after);
      from = select(in_front, from, middle);
      before = select(in_front, before, height);
    }
    extra_fetches = extra_fetches + 4.0f;
    return mix(from, to, saturate(before / nonzero(before - after)));
  }

  const Tracing& tracing_;
  Mask inside_ = everywhere(false);
  Vec4 earlier_{Vec3(0.0f), 0.0f};  ///< The hit in an earlier brick
  Vec3 face_{0.0f};                 ///< The normal of the face that was hit, if one was
  Real previous_ = 0.0f;
  Real hit_from_ = 0.0f;
  Real hit_to_ = 0.0f;
};

}  // namespace volrender::VOLRENDER_LANES
