#pragma once

// Fine steps near a surface, where most samples are clear and rays end soon. A cheap fetch of each sample's
// value shows which deserve the rest of the work.

#include "kernels/repeat.hpp"
#include "kernels/sampler.hpp"

namespace volrender::VOLRENDER_LANES {

/// `factor` unlit steps from `begin`. Their values are all that they need, so none is fetched twice.
template <Style style, int factor>
VOLRENDER_INLINE void screen(auto& integrator, float begin) {
  Real texels[factor];
  float t = begin - 0.5f;
  VOLRENDER_REPEAT(style, factor, factor, texels[i] = integrator.texel_at(t += 1.0f);)
  constexpr int group = factor < 4 ? factor : 4;
  for (int first = 0; first < factor; first += group) {
    Real highest = texels[first];
    for (int i = 1; i < group; ++i) highest = max(highest, texels[first + i]);
    if (!some(integrator.shows(highest) && integrator.alive())) continue;
    for (int i = 0; i < group; ++i) integrator.take(texels[first + i]);
  }
}

/// Up to 24 lit steps from `begin`. Neighbouring rays reach a surface at different steps, so each goes
/// through its own samples that show, and the lanes are busy at the same time.
template <Style style, int factor>
VOLRENDER_INLINE void sift(auto& integrator, float begin, int count) {
  Real marks = 0.0f;  // A bit for each sample: on floats that takes two instructions
  float t = begin - 0.5f;
  VOLRENDER_REPEAT(style, factor, count, const Mask shows = integrator.shows(integrator.texel_at(t += 1.0f));
                   marks = 2.0f * marks + select(shows, Real(1.0f), 0.0f);)
  Int showing = to_int(marks);
  VOLRENDER_ROLLED
  while (some(showing > 0 && integrator.alive())) {
    // On a GPU, four at a time wait for memory together.
    VOLRENDER_UNROLL(4)
    for (int i = 0; i < (has_texture_units ? 4 : 1); ++i) {
      const Int bit = max(highest_bit(showing), Int(0));
      const Mask wanted = showing > 0;
      integrator.extra_fetches = select(wanted, integrator.extra_fetches + 1.0f, integrator.extra_fetches);
      integrator.step(t - to_real(bit), 1.0f, wanted);
      showing = showing & (shift_left(Int(1), bit) - 1);
    }
  }
}

}  // namespace volrender::VOLRENDER_LANES
