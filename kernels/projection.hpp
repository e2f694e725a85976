#pragma once

// The modes that show one value for each ray.

#include "kernels/integrator.hpp"

namespace volrender::VOLRENDER_LANES {

/// A projection's curve holds the extinction of one step that has the transfer function's opacity.
VOLRENDER_INLINE Vec4 projected(const Channel& channel, Mask found, Real level) {
  if (!some(found)) return {Vec3(0.0f), 0.0f};
  const Medium medium = classify(channel.curve, level);
  const Real alpha = select(found, 1.0f - exp2(-medium.extinction), 0.0f);
  return {medium.color * alpha, alpha};
}

VOLRENDER_INLINE Level careful_level(const Tracing& tracing, Real t) {
  const Vec3 voxel = tracing.ray.voxel_at(t);
  return level_at(tracing.params.channels[0], tracing.params.nearest ? nearest_center(voxel) : voxel);
}

/// The highest level along the ray, or with `inverted` the lowest. Both seek the highest *score*: the level
/// clamped to 0..1, beyond which the transfer function is constant, or 1 minus that.
template <bool inverted, bool plain>
class Extremum : public IntegratorBase {
 public:
  static constexpr bool is_extremum = true;

  VOLRENDER_INLINE explicit Extremum(const Tracing& tracing) : tracing_(tracing) {}

  VOLRENDER_INLINE void enter(const Interval& interval) { inside_ = interval.exists(); }
  VOLRENDER_INLINE Mask alive() const { return plain ? inside_ : inside_ && best_ < 1.0f; }

  /// What has a bound of no more than this, in the units of CellGrid::words, is not worth sampling.
  VOLRENDER_INLINE Int score_to_beat() const {
    return select(alive(), to_int(floor(best_ * 65535.0f + 0.5f)) + tracing_.params.least_gain, Int(0xffff));
  }

  /// The most that each ray can score in the part of a slab that has its middle at t.
  VOLRENDER_INLINE Int bound_at(float t) const {
    const CellGrid& grid = tracing_.params.ray_cells;
    if (grid.words == nullptr) return 0xffff;
    return CellIndex(grid, to_cells(grid, tracing_.ray.voxel_at(t))).word_in(grid);
  }

  VOLRENDER_INLINE void step(float t, float) {
    take(inside_, level_at(tracing_.params.channels[0], tracing_.ray.voxel_at(t)));
  }

  VOLRENDER_INLINE void careful_step(Real from, Real to) {
    take(from < to, careful_level(tracing_, 0.5f * (from + to)));
  }

  VOLRENDER_INLINE Vec4 finish() const {
    return projected(tracing_.params.channels[0], best_ >= 0.0f, inverted ? 1.0f - best_ : best_);
  }

  VOLRENDER_INLINE Gathered suspend() const { return {.value = best_ + 1.0f}; }
  VOLRENDER_INLINE void resume(const Gathered& gathered) { best_ = gathered.value - 1.0f; }

 private:
  VOLRENDER_INLINE void take(Mask live, const Level& level) {
    best_ = select(live && level.exists, max(best_, saturate(inverted ? 1.0f - level.value : level.value)),
                   best_);
  }

  const Tracing& tracing_;
  Mask inside_ = everywhere(false);
  Real best_ = -1.0f;
};

class Average : public IntegratorBase {
 public:
  VOLRENDER_INLINE explicit Average(const Tracing& tracing) : tracing_(tracing) {}

  VOLRENDER_INLINE void enter(const Interval& interval) { inside_ = interval.exists(); }
  VOLRENDER_INLINE Mask alive() const { return inside_; }

  VOLRENDER_INLINE Needs needs(const Beam& beam, Int slab) const {
    const Mask all = everywhere(true);
    return {all, all, all, beam.at_edge(slab) || everywhere(tracing_.params.always_careful)};
  }

  VOLRENDER_INLINE void step(float t, float length) {
    take(inside_, level_at(tracing_.params.channels[0], tracing_.ray.voxel_at(t)), length);
  }

  VOLRENDER_INLINE void careful_step(Real from, Real to) {
    take(from < to, careful_level(tracing_, 0.5f * (from + to)), to - from);
  }

  VOLRENDER_INLINE Vec4 finish() const {
    return projected(tracing_.params.channels[0], length_ > 0.0f, sum_ / max(length_, 1e-30f));
  }

  VOLRENDER_INLINE Gathered suspend() const { return {.value = sum_, .length = length_}; }

  VOLRENDER_INLINE void resume(const Gathered& gathered) {
    sum_ = gathered.value;
    length_ = gathered.length;
  }

 private:
  VOLRENDER_INLINE void take(Mask live, const Level& level, Real length) {
    const Mask counts = live && level.exists;
    sum_ = select(counts, sum_ + level.value * length, sum_);
    length_ = select(counts, length_ + length, length_);
  }

  const Tracing& tracing_;
  Mask inside_ = everywhere(false);
  Real sum_ = 0.0f;
  Real length_ = 0.0f;
};

}  // namespace volrender::VOLRENDER_LANES
