#pragma once

// An integrator turns the samples of a ray into a pixel. The marcher asks it for:
//
//   enter(interval)          the stretch of the ray that the next steps lie in
//   sample_face(interval, samples)   may end rays where they enter
//   alive()                  the lanes that more samples could change
//   needs(beam, slab)        what each lane's slab needs
//   begin_at(t)              where the next run of steps starts
//   step(t, length)          a sample that lies wholly inside every live ray: the fast, unrolled step
//   take_care(interval)      the same stretch again, before careful steps
//   careful_step(from, to)   a sample of any length, even none, with every feature
//   finish()                 premultiplied colour and alpha
//   suspend(), resume(gathered)   what it has gathered, to go on with in the next brick

#include "kernels/classify.hpp"
#include "kernels/piece.hpp"
#include "kernels/slabs.hpp"

namespace volrender::VOLRENDER_LANES {

/// What every integrator works from.
struct Tracing {
  const MarchParams& params;
  const Ray& ray;
  const TableEntry* table;  ///< The first channel's, in shared memory on a GPU
};

/// The defaults of what an integrator tells the marcher about itself.
struct IntegratorBase {
  static constexpr bool has_fast_step = true;
  static constexpr bool can_sift = false;  ///< Whether it has sifts(), and what near_surface.hpp calls
  static constexpr bool is_lit = false;    ///< Whether it shades, and needs the normals of cut faces
  static constexpr bool is_extremum =
      false;  ///< Whether it has score_to_beat() and bound_at(t), and no needs()

  VOLRENDER_INLINE static void sample_face(const Interval&, Real&) {}
  VOLRENDER_INLINE static void begin_at(Real) {}
  VOLRENDER_INLINE static void take_care(const Interval&) {}

  VOLRENDER_INLINE void count_star_loop(const StarField& stars, int lookups_per_star) {
    extra_fetches = extra_fetches + to_real((stars.count + 3) >> 2);
    table_fetches = table_fetches + to_real(stars.count * lookups_per_star);
  }

  Real extra_fetches = 0.0f;  ///< From volumes, beyond the one that every sample makes
  Real table_fetches = 0.0f;
};

}  // namespace volrender::VOLRENDER_LANES
