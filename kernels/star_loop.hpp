#pragma once

#include "kernels/classify.hpp"
#include "kernels/ray.hpp"

namespace volrender::VOLRENDER_LANES {

/// What the star loop knows of one star at one sample.
struct StarSample {
  const StarSource& source;
  Vec3 direction;  ///< Towards the star
  Real inverse_distance;
  Real cosine;  ///< Of the angle by which its light turns towards the eye
  Real depth;   ///< Optical depth from the star, in halvings
};

/// The scattering table at one sample's local optical depths, one for each colour.
template <bool plain>
class Scatter {
 public:
  VOLRENDER_INLINE Scatter(const StarField& stars, Real extinction, const Vec3& reddening) : stars_(stars) {
    const auto row = [&](Real colour_extinction) {
      const Real depth = colour_extinction * stars.local_length;
      return depth / (1.0f + depth) * to_real(stars.table.size.y - 1) + 0.5f;
    };
    rows_ = plain ? Vec3(row(extinction * reddening.x), row(extinction * reddening.y),
                         row(extinction * reddening.z))
                  : Vec3(row(extinction));
  }

  /// The baseline fetches each colour from its own row; otherwise a texel holds all three.
  VOLRENDER_INLINE Vec3 operator()(Real cosine) const {
    const Texture& table = stars_.table;
    const Real half_angle_sine = sqrt(saturate(0.5f - 0.5f * stars_.angle_sign * cosine));
    const Real column = half_angle_sine * to_real(table.size.x - 1) + 0.5f;
    if constexpr (plain) {
      return {lookup(table, column, rows_.x), lookup(table, column, rows_.y), lookup(table, column, rows_.z)};
    } else {
      return lookup4(table, column, rows_.y).xyz;
    }
  }

 private:
  const StarField& stars_;
  Vec3 rows_;
};

/// The star loop: the sum over the stars of `light(StarSample)` at `point`, with shadows as at
/// `shadow_point`.
template <Style style, int factor, class Light>
VOLRENDER_INLINE Vec3 sum_over_stars(const StarField& stars, const Vec3& point, const Vec3& shadow_point,
                                     const Vec3& view, const Light& light) {
  const Vec3 in_shadow_grid = transform(stars.to_shadow, shadow_point);
  const int count = stars.count;
  Vec3 sum(0.0f);
  Vec4 depths{Vec3(0.0f), 0.0f};
  VOLRENDER_REPEAT(style, factor, count, {
    if ((i & 3) == 0) depths = sample4(stars.depths[i >> 2], in_shadow_grid);
    const StarSource& source = stars.sources[i];
    const Vec3 offset = Vec3(source.position) - point;
    const Real inverse_distance = inverse_length(offset);
    const Real cosine = dot(offset, view) * inverse_distance;
    sum = sum + light(StarSample{source, offset * inverse_distance, inverse_distance, cosine, depths.xyz.x});
    depths.xyz = {depths.xyz.y, depths.xyz.z, depths.w};
  })
  return sum;
}

}  // namespace volrender::VOLRENDER_LANES
