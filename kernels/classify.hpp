#pragma once

// From texels to levels and gradients, and from levels to colour and extinction.

#include "kernels/channel.hpp"
#include "kernels/sampler.hpp"

namespace volrender::VOLRENDER_LANES {

struct Medium {
  Vec3 color;
  Real extinction;
};

VOLRENDER_INLINE Real level_of(Real texel, const ToLevel& map) { return (texel - map.zero) * map.scale; }

struct Level {
  Real value;   ///< Infinite for an outlier far beyond the transfer function
  Mask exists;  ///< Not where voxels are NaN or infinite

  VOLRENDER_INLINE Level(Real texel, const ToLevel& map)
      : value(level_of(texel, map)), exists(is_finite(texel)) {}

  /// Safe to subtract and multiply.
  VOLRENDER_INLINE Real bounded() const { return clamp(value, -1e15f, 1e15f); }
};

VOLRENDER_INLINE Level level_at(const Channel& channel, const Vec3& voxel) {
  return {sample(channel.values, voxel), channel.to_level};
}

VOLRENDER_INLINE Vec3 nearest_center(const Vec3& voxel) { return floor(voxel) + Vec3(0.5f); }

/// A difference that reaches into empty voxels counts as none, and one to an outlier must not overflow.
VOLRENDER_INLINE Real usable_difference(Real difference, float limit) {
  return select(is_finite(difference), clamp(difference, -limit, limit), 0.0f);
}

VOLRENDER_INLINE bool has_stored_gradients(const Channel& channel) {
  return has_texture_units && channel.gradients.size.x != 0;
}

/// In march space, in levels per step, from differences one voxel to each side.
VOLRENDER_SHARED Vec3 gradient_by_differences(const Channel& channel, const Vec3& voxel) {
  const Vec3 change = differences(channel.values, voxel);
  const auto usable = [&](Real difference) {
    return usable_difference(difference, channel.steepest_difference);
  };
  return transform(channel.difference_to_gradient, {usable(change.x), usable(change.y), usable(change.z)});
}

VOLRENDER_INLINE Real gradient_opacity(const Channel& channel, const Vec3& gradient) {
  return saturate(sqrt(dot(gradient, gradient)) * channel.gradient_opacity_scale +
                  channel.gradient_opacity_offset);
}

VOLRENDER_INLINE Medium classify(const TableEntry* entries, int entry_count, Real level) {
  const Real inside = saturate(level);
  const Int index = whole_product(inside, entry_count);
  const Vec4 at_zero = gather_vec4(&entries->at_zero.x, index, 2);
  const Vec4 slope = gather_vec4(&entries->slope.x, index, 2);
  return {at_zero.xyz + slope.xyz * inside, max(at_zero.w + slope.w * inside, 0.0f)};
}

/// As NVIDIA's sample does it, by a texture fetch.
VOLRENDER_INLINE Medium classify_by_texture(const TransferTable& table, Real level) {
  const Vec4 texel = lookup4(table.texture, level * to_real(table.texture.size.x - 1) + 0.5f, 0.5f);
  return {texel.xyz, max(texel.w, 0.0f)};
}

/// A level on the curve: between knot `index` and the next.
struct CurvePoint {
  Real level;
  Int index;
  Real below, above;  ///< The two knots' levels
  Vec4 lower, upper;  ///< Their media

  VOLRENDER_INLINE CurvePoint(const TransferCurve& curve, Real any_level) : level(saturate(any_level)) {
    index = gather(curve.first_knots, to_int(level * static_cast<float>(TransferCurve::bin_count)));
    for (above = gather(curve.levels + 1, index); some(above <= level);
         above = gather(curve.levels + 1, index)) {
      index = select(above <= level, index + 1, index);
    }
    below = gather(curve.levels, index);
    lower = gather_vec4(&curve.knots[0].medium.x, index, 2);
    upper = gather_vec4(&curve.knots[1].medium.x, index, 2);
  }

  VOLRENDER_INLINE Vec4 medium_at(Real at) const { return mix(lower, upper, (at - below) / (above - below)); }

  /// As Knot::integral, between two levels of this piece.
  VOLRENDER_INLINE Vec4 integral(Real from, Real to) const {
    const Vec4 middle = medium_at(0.5f * (from + to));
    const Real depth = middle.w * (to - from);
    return {middle.xyz * depth, depth};
  }
};

VOLRENDER_SHARED Medium classify(const TransferCurve& curve, Real level) {
  const CurvePoint point(curve, level);
  const Vec4 medium = point.medium_at(point.level);
  return {medium.xyz, medium.w};
}

/// The mean over a step along which the level runs evenly between two values. A shell that is thinner than
/// the step then counts the same wherever the step's ends fall.
VOLRENDER_SHARED Medium classify_between(const TransferCurve& curve, Real one, Real other) {
  const Real from = min(one, other);
  const Real to = max(one, other);
  const CurvePoint low(curve, from);
  const Vec4 within = low.medium_at(saturate(0.5f * (from + to)));
  const Mask changes = (from < 0.0f || to > min(low.above, 1.0f)) && from < 1.0f && to > 0.0f;
  if (!some(changes)) return {within.xyz, within.w};

  const CurvePoint high(curve, to);
  const Mask apart = low.index < high.index;
  const Vec4 before = gather_vec4(&curve.knots->integral.x, select(apart, low.index + 1, high.index), 2);
  const Vec4 after = gather_vec4(&curve.knots->integral.x, high.index, 2);
  const Vec4 first = low.integral(low.level, select(apart, low.above, high.level));
  const Vec4 last = high.integral(select(apart, high.below, high.level), high.level);
  // Beyond levels 0 and 1 the function is constant.
  const Vec4 bottom = low.medium_at(low.level);
  const Vec4 top = high.medium_at(high.level);
  const Real under = bottom.w * max(low.level - from, 0.0f);
  const Real over = top.w * max(to - high.level, 0.0f);

  const Real depth = (after.w - before.w) + first.w + last.w + under + over;
  const Vec3 color = (after.xyz - before.xyz) + first.xyz + last.xyz + bottom.xyz * under + top.xyz * over;
  return {select(changes, color * (1.0f / max(depth, 1e-30f)), within.xyz),
          select(changes, depth / max(to - from, 1e-30f), within.w)};
}

}  // namespace volrender::VOLRENDER_LANES
