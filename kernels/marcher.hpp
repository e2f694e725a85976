#pragma once

// The one marcher: it walks a tile's rays through the volume and feeds an integrator.

#include "kernels/composite.hpp"
#include "kernels/isosurface.hpp"
#include "kernels/near_surface.hpp"
#include "kernels/nebula.hpp"
#include "kernels/projection.hpp"
#include "kernels/slab_queue.hpp"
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
    if constexpr (Integrator::is_extremum) {
      best_first(beam);
    } else {
      front_to_back(beam);
    }
  }

 private:
  VOLRENDER_INLINE void front_to_back(const Beam& beam) {
    VOLRENDER_ROLLED
    for (int first = beam.first; first < beam.end; first += lane_count) {
      const Int slab = first + lane_index();
      SlabRuns runs(integrator.needs(beam, slab), slab < beam.end, first, params.view.slab_steps, factor,
                    sifts());
      VOLRENDER_ROLLED
      while (!runs.empty()) {
        march(runs.take());
        if (!any(integrator.alive())) return;
      }
    }
  }

  VOLRENDER_INLINE void best_first(const Beam& beam) {
    const int steps = params.view.slab_steps / 2;
    VOLRENDER_ROLLED
    for (int index = 0; index < SlabQueue::count_for(beam) && any(integrator.alive()); ++index) {
      SlabQueue queue(params.cells, beam, index);
      VOLRENDER_ROLLED
      while (queue.advance() && any(integrator.score_to_beat() < queue.bound())) {
        // A ray's own bounds are tighter than the beam's, and its score is higher than the tile's lowest.
        const int begin = queue.slab() * 2 * steps;
        const float middle = static_cast<float>(begin) + params.view.half_part_steps;
        const Int near = integrator.bound_at(middle),
                  far = integrator.bound_at(middle + static_cast<float>(steps));
        VOLRENDER_ROLLED
        for (int half = 0; half < 2; ++half) {
          if (some((half == 0 ? near : far) > integrator.score_to_beat()))
            march({begin + half * steps, 1, steps, params.always_careful || queue.at_edge()});
        }
      }
    }
  }

  VOLRENDER_INLINE bool sifts() const {
    if constexpr (Integrator::can_sift) return integrator.sifts();
    return false;
  }

  VOLRENDER_INLINE void count_samples(int count) {
    samples = select(integrator.alive(), samples + static_cast<float>(count), samples);
  }

  /// Takes batches from the front of a fine segment while rays go on. It may leave less than a batch.
  VOLRENDER_INLINE void march_near_surface(float& begin, int& count) {
    constexpr bool lit = Integrator::is_lit;
    constexpr int batch = lit && factor < 8 ? 8 : factor;
    VOLRENDER_ROLLED
    while (count >= (lit ? 1 : batch)) {
      const int taken = lit ? min(batch, count) : batch;
      count_samples(taken);
      if constexpr (lit) {
        sift<style, factor>(integrator, begin, taken);
      } else {
        screen<style, factor>(integrator, begin);
      }
      begin += static_cast<float>(taken);
      count = some(integrator.alive()) ? count - taken : 0;
    }
  }

  VOLRENDER_INLINE void march(const Segment& segment) {
    if (!some(integrator.alive())) return;
    int count = segment.count;
    float begin = static_cast<float>(segment.begin);
    const float length = static_cast<float>(segment.stride);
    if constexpr (Integrator::can_sift) {
      if (sifts() && segment.stride == 1 && !segment.careful) {
        march_near_surface(begin, count);
        if (count == 0) return;
      }
    }
    count_samples(count);
    if constexpr (Integrator::has_fast_step) {
      if (!segment.careful) {
        float t = begin - 0.5f * length;
        integrator.begin_at(begin);
        VOLRENDER_REPEAT(style, factor, count, integrator.step(t += length, length);)
        return;
      }
    }
    // Where careful steps are rare, a GPU finds the interval again sooner than it keeps it in registers.
    constexpr bool finds_again = Integrator::can_sift && Integrator::is_lit && has_texture_units;
    const Interval stretch =
        finds_again ? interval_of<Integrator::is_lit>(params, ray_of(params.view, tile.again()), part)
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
        interval_of<Integrator::is_lit>(params, ray, backwards ? parts - 1 - part : part);
    integrator.enter(interval);
    integrator.sample_face(interval, samples);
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
