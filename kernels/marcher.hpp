#pragma once

// The one marcher: it walks a tile's rays through the volume and feeds an integrator.

#include "kernels/composite.hpp"
#include "kernels/isosurface.hpp"
#include "kernels/nebula.hpp"
#include "kernels/projection.hpp"
#include "kernels/tile.hpp"

namespace volrender::VOLRENDER_LANES {

template <Kind kind, Style style, int factor>
VOLRENDER_INLINE auto make_integrator(const Tracing& tracing) {
  using Stars = Starlight<style, factor>;
  // The style matters to a composite only where it is a plain one; sharing the rest shortens the build.
  constexpr Style order = is_plain(style) ? style : Style::rolled;
  // clang-format off
  if constexpr (kind == Kind::unlit) return Composite<Unlit, order, false>(tracing);
  if constexpr (kind == Kind::headlit) return Composite<Headlight, order, false>(tracing);
  if constexpr (kind == Kind::starlit) return Composite<Stars, order, false>(tracing);
  if constexpr (kind == Kind::nebula) return Nebula<style, factor>(tracing);
  if constexpr (kind == Kind::mixed_unlit) return Composite<Unlit, order, true>(tracing);
  if constexpr (kind == Kind::mixed_headlit) return Composite<Headlight, order, true>(tracing);
  if constexpr (kind == Kind::mixed_starlit) return Composite<Stars, order, true>(tracing);
  if constexpr (kind == Kind::iso_unlit) return Isosurface<Unlit>(tracing);
  if constexpr (kind == Kind::iso_headlit) return Isosurface<Headlight>(tracing);
  if constexpr (kind == Kind::iso_starlit) return Isosurface<Stars>(tracing);
  if constexpr (kind == Kind::maximum) return Extremum<false>(tracing);
  if constexpr (kind == Kind::minimum) return Extremum<true>(tracing);
  if constexpr (kind == Kind::average) return Average(tracing);
  // clang-format on
}

/// Marches one interval. `style` and `factor` are those of the march loop.
template <class Integrator, Style style, int factor>
struct Marcher {
  const MarchParams& params;
  const Interval& interval;
  Integrator& integrator;
  Real& samples;

  /// The plain loop: every step of each ray, one at a time.
  template <bool backwards>
  VOLRENDER_INLINE void every_step() {
    const Real near = select(interval.exists(), interval.near, 0.0f);
    const Real far = select(interval.exists(), interval.far, 0.0f);
    integrator.begin_at(near);
    const auto going = [&](Real t) { return integrator.alive() && (backwards ? t + 1.0f > near : t < far); };
    VOLRENDER_ROLLED
    for (Real t = floor(backwards ? far : near); some(going(t)); t = t + (backwards ? -1.0f : 1.0f)) {
      samples = select(going(t), samples + 1.0f, samples);
      integrator.careful_step(clamp(t, near, far), clamp(t + 1.0f, near, far));
    }
  }

  /// Only the slabs that matter, at the strides that they allow.
  VOLRENDER_INLINE void by_slabs(const Ray& axis) {
    const Beam beam(params, axis, interval, integrator.alive());
    if constexpr (Integrator::is_extremum) most_promising_slab(beam);
    // A segment must be long enough to fill the unrolled loop once.
    const int fine_slabs = max(params.view.fine_slabs, factor > params.view.slab_steps ? factor / 4 : 1);
    VOLRENDER_ROLLED
    for (int first = beam.first; first < beam.end; first += lane_count) {
      const Int slab = first + lane_index();
      SlabRuns runs(integrator.needs(beam, slab), slab < beam.end, first, params.view.slab_steps);
      [[maybe_unused]] Int bound = 0;
      if constexpr (Integrator::is_extremum) bound = integrator.bound(beam, slab);
      const auto more = [&] {
        if constexpr (Integrator::is_extremum) runs.keep_only(bound > integrator.least_best());
        return !runs.empty();
      };
      VOLRENDER_ROLLED
      while (more()) {
        march(runs.take(fine_slabs));
        if (!any(integrator.alive())) return;
      }
    }
  }

 private:
  /// A good value early lets most other slabs be skipped.
  VOLRENDER_INLINE void most_promising_slab(const Beam& beam) {
    constexpr int slab_bits = 14;
    Int best = 0;
    for (int first = beam.first; first < min(beam.end, beam.first + (1 << slab_bits)); first += lane_count) {
      const Int slab = min(first + lane_index(), Int(min(beam.end, beam.first + (1 << slab_bits)) - 1));
      best = max(best, integrator.bound(beam, slab) << slab_bits | (slab - beam.first));
    }
    const int slab = beam.first + (-lowest(0 - best) & ((1 << slab_bits) - 1));
    march({slab * params.view.slab_steps, 1, params.view.slab_steps, any(integrator.needs(beam, slab).care)});
  }

  VOLRENDER_INLINE void march(const Segment& segment) {
    if (!some(integrator.alive())) return;
    const int count = segment.count;
    const float begin = static_cast<float>(segment.begin);
    const float length = static_cast<float>(segment.stride);
    samples = select(integrator.alive(), samples + static_cast<float>(count), samples);
    if constexpr (Integrator::has_fast_step) {
      if (!segment.careful) {
        const float middle = begin + 0.5f * length;
        integrator.begin_at(begin);
        VOLRENDER_REPEAT(style, factor, count,
                         integrator.step(middle + static_cast<float>(i) * length, length);)
        return;
      }
    }
    const Real near = select(interval.exists(), interval.near, 0.0f);
    const Real far = select(interval.exists(), interval.far, 0.0f);
    Real from = clamp(begin, near, far);
    integrator.begin_at(from);
    VOLRENDER_ROLLED
    for (int i = 1; i <= count; ++i) {
      const Real to = clamp(begin + static_cast<float>(i) * length, near, far);
      integrator.careful_step(from, to);
      from = to;
    }
  }
};

template <Kind kind, Style style, int factor>
VOLRENDER_SHARED void march_tile(const MarchParams& params, const Tile& tile, const TableEntry* table) {
  const Ray ray = pixel_ray(params.view, to_real(tile.column()), to_real(tile.row()));
  const Tracing tracing{params, ray, table};
  auto integrator = make_integrator<kind, style, factor>(tracing);
  using Integrator = decltype(integrator);
  constexpr bool march_is_rolled = has_star_loop(kind) && has_all_variants(kind);
  using Loop = Marcher<Integrator, march_is_rolled ? Style::rolled : style, march_is_rolled ? 1 : factor>;

  Real samples = 0.0f;
  const int parts = part_count(params.clip);
  VOLRENDER_ROLLED
  for (int part = 0; part < parts; ++part) {
    constexpr bool backwards = style == Style::back_to_front;
    const Interval interval =
        clip_ray<Integrator::uses_faces>(params, ray, backwards ? parts - 1 - part : part);
    integrator.enter(interval);
    Loop marcher{params, interval, integrator, samples};
    if constexpr (is_plain(style)) {
      marcher.template every_step<backwards>();
    } else if (any(integrator.alive())) {
      marcher.by_slabs(pixel_ray(params.view, static_cast<float>(tile.x) + 0.5f * (tile_width - 1),
                                 static_cast<float>(tile.y) + 0.5f * (tile_height - 1)));
    }
  }
  const Vec4 pixel = integrator.finish();
  const bool counting = params.target.format == PixelFormat::work;
  store_pixel(params.target, tile,
              counting ? Vec4{{samples, samples + integrator.extra_fetches + integrator.table_fetches,
                               integrator.table_fetches},
                              0.0f}
                       : pixel);
}

}  // namespace volrender::VOLRENDER_LANES
