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
  if constexpr (kind == Kind::maximum) return Extremum<false, is_plain(style)>(tracing);
  if constexpr (kind == Kind::minimum) return Extremum<true, is_plain(style)>(tracing);
  if constexpr (kind == Kind::average) return Average(tracing);
  // clang-format on
}

VOLRENDER_INLINE Ray ray_of(const View& view, const Tile& tile) {
  return pixel_ray(view, to_real(tile.column()), to_real(tile.row()));
}

/// The stretch of a ray that this launch marches, in one of the parts that a cutaway leaves.
template <bool with_faces>
VOLRENDER_SHARED Interval interval_of(const MarchParams& params, const Ray& ray, int part) {
  Interval interval = clip_ray<with_faces>(params, ray, part);
  if (params.piece.task == Piece::Task::brick) keep_own_steps(interval, params, ray);
  return interval;
}

/// Marches one interval. `style` and `factor` are those of the march loop.
template <class Integrator, Style style, int factor>
struct Marcher {
  const MarchParams& params;
  const Tile& tile;
  int part;
  const Interval& interval;
  Integrator& integrator;
  Real& samples;

  /// The plain loop: every step of each ray, one at a time.
  template <bool backwards>
  VOLRENDER_INLINE void every_step() {
    const Real near = select(interval.exists(), interval.near, 0.0f);
    const Real far = select(interval.exists(), interval.far, 0.0f);
    integrator.take_care(interval);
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
    VOLRENDER_ROLLED
    for (int first = beam.first; first < beam.end; first += lane_count) {
      const Int slab = first + lane_index();
      SlabRuns runs(integrator.needs(beam, slab), slab < beam.end, first, params.view.slab_steps, factor);
      [[maybe_unused]] Int bound = 0;
      if constexpr (Integrator::is_extremum) bound = integrator.bound(beam, slab);
      const auto more = [&] {
        if constexpr (Integrator::is_extremum) runs.keep_only(bound > integrator.least_best());
        return !runs.empty();
      };
      VOLRENDER_ROLLED
      while (more()) {
        march(runs.take());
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

  /// Near a surface most samples are clear, and neighbouring rays reach it at different steps. A cheap pass
  /// marks the samples that show; then each ray goes through its own, so that the lanes are busy at the same
  /// time.
  VOLRENDER_INLINE void sift(float begin, int count) {
    Real marks = 0.0f;  // A bit for each sample: on floats that takes two instructions
    float t = begin - 0.5f;
    VOLRENDER_REPEAT(style, factor, count,
                     marks = 2.0f * marks + select(integrator.shows(t += 1.0f), Real(1.0f), 0.0f);)
    Int showing = to_int(marks);
    VOLRENDER_ROLLED
    while (some(showing > 0 && integrator.alive())) {
      // On a GPU, two at a time wait for memory together.
      VOLRENDER_UNROLL(2)
      for (int i = 0; i < (has_texture_units ? 2 : 1); ++i) {
        const Int bit = max(highest_bit(showing), Int(0));
        const Mask wanted = showing > 0;
        integrator.extra_fetches = select(wanted, integrator.extra_fetches + 1.0f, integrator.extra_fetches);
        integrator.step(t - to_real(bit), 1.0f, wanted);
        showing = showing & (shift_left(Int(1), bit) - 1);
      }
    }
  }

  VOLRENDER_INLINE void march(const Segment& segment) {
    if (!some(integrator.alive())) return;
    const int count = segment.count;
    const float begin = static_cast<float>(segment.begin);
    const float length = static_cast<float>(segment.stride);
    samples = select(integrator.alive(), samples + static_cast<float>(count), samples);
    if constexpr (Integrator::has_fast_step) {
      if (!segment.careful) {
        if constexpr (Integrator::can_sift) {
          if (segment.stride == 1 && count <= most_slab_steps && integrator.sifts())
            return sift(begin, count);
        }
        float t = begin - 0.5f * length;
        integrator.begin_at(begin);
        VOLRENDER_REPEAT(style, factor, count, integrator.step(t += length, length);)
        return;
      }
    }
    // Where careful steps are rare, a GPU finds the interval again sooner than it keeps it in registers.
    constexpr bool finds_again = Integrator::can_sift && has_texture_units;
    const Interval stretch =
        finds_again ? interval_of<Integrator::uses_faces>(params, ray_of(params.view, tile.again()), part)
                    : interval;
    const Real near = select(stretch.exists(), stretch.near, 0.0f);
    const Real far = select(stretch.exists(), stretch.far, 0.0f);
    integrator.take_care(stretch);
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

/// Whether the pixels from `low` up to `high` are background without a ray being cast.
VOLRENDER_INLINE bool misses_volume(const Piece& piece, const glm::ivec2& low, const glm::ivec2& high) {
  return high.x <= piece.low.x || high.y <= piece.low.y || low.x >= piece.high.x || low.y >= piece.high.y;
}

template <Kind kind, Style style, int factor>
VOLRENDER_SHARED void march_tile(const MarchParams& params, const Tile& tile, const TableEntry* table) {
  Ray ray{};
  const Tracing tracing{params, ray, table};
  auto integrator = make_integrator<kind, style, factor>(tracing);
  using Integrator = decltype(integrator);
  constexpr bool march_is_rolled = has_star_loop(kind) && has_all_variants(kind);
  using Loop = Marcher<Integrator, march_is_rolled ? Style::rolled : style, march_is_rolled ? 1 : factor>;
  const Piece& piece = params.piece;
  const Target& target = params.target;
  if (piece.task != Piece::Task::whole) integrator.resume(load_states(piece.states, target.size, tile));

  Real samples = 0.0f;
  const int parts = piece.task == Piece::Task::resolve ? 0 : part_count(params.clip);
  VOLRENDER_ROLLED
  for (int part = 0; part < parts; ++part) {
    constexpr bool backwards = style == Style::back_to_front;
    const Tile same = tile.again();
    ray = ray_of(params.view, same);
    const Interval interval =
        interval_of<Integrator::uses_faces>(params, ray, backwards ? parts - 1 - part : part);
    integrator.enter(interval);
    Loop marcher{params, tile, part, interval, integrator, samples};
    if constexpr (is_plain(style)) {
      marcher.template every_step<backwards>();
    } else if (any(integrator.alive())) {
      marcher.by_slabs(pixel_ray(params.view, static_cast<float>(same.x) + 0.5f * (tile_width - 1),
                                 static_cast<float>(same.y) + 0.5f * (tile_height - 1)));
    }
  }

  const auto work = [&] {
    return Vec4{
        {samples, samples + integrator.extra_fetches + integrator.table_fetches, integrator.table_fetches},
        0.0f};
  };
  if (piece.task == Piece::Task::brick) {
    store_states(piece.states, target.size, tile.again(), samples > 0.0f, integrator.suspend());
    if (target.format == PixelFormat::work)
      add_floats(target.pixels, target.size, tile, samples > 0.0f, work());
  } else if (piece.task == Piece::Task::whole && !any(samples > 0.0f)) {
    store_background(target, tile.again());
  } else {
    const Vec4 pixel = integrator.finish();
    store_pixel(target, tile.again(), target.format == PixelFormat::work ? work() : pixel);
  }
}

}  // namespace volrender::VOLRENDER_LANES
