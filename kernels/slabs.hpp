#pragma once

// Empty-space skipping for a whole tile at once. The tile's rays form a narrow beam, cut across into slabs of
// a few steps. Each lane looks up the cells around a different slab, and a vote turns the answers into bit
// masks: 32 slabs for a load or two per thread, with no chain of dependent loads and no divergence.

#include "kernels/cells.hpp"
#include "kernels/ray.hpp"

namespace volrender::VOLRENDER_LANES {

/// `count` samples, each standing for `stride` steps, from t = `begin`.
struct Segment {
  int begin = 0;
  int stride = 1;
  int count = 0;
  bool careful = false;  ///< Some ray starts or ends here, or the fast step would not do for another reason
};

VOLRENDER_INLINE Vec3 to_cells(const CellGrid& grid, const Vec3& voxel) {
  return (voxel - Vec3(grid.first_voxel)) * grid.per_voxel;
}

/// The word that a point lies at, or the nearest one.
struct CellIndex {
  Int x, y, z;

  VOLRENDER_INLINE CellIndex(const CellGrid& grid, const Vec3& cells)
      : x(within(cells.x, grid.size.x)), y(within(cells.y, grid.size.y)), z(within(cells.z, grid.size.z)) {}

  VOLRENDER_INLINE Int word_in(const CellGrid& grid) const {
    return gather(grid.words, (z * grid.size.y + y) * grid.size.x + x);
  }

  VOLRENDER_INLINE static Int within(Real coordinate, int size) {
    return max(min(to_int(coordinate), Int(size - 1)), Int(0));
  }
};

/// The slabs of one tile over one interval.
class Beam {
 public:
  VOLRENDER_INLINE Beam(const MarchParams& params, const Ray& axis, const Interval& interval, Mask live)
      : params_(params),
        axis_(axis),
        origin_cells_(to_cells(params.cells, axis.origin_voxels)),
        direction_cells_(axis.direction_voxels * params.cells.per_voxel) {
    const float per_step = 1.0f / static_cast<float>(params.view.slab_steps);
    const Mask has_face = dot(interval.face, interval.face) > 0.0f;
    const Real face_end =
        select(has_face, max(interval.face_t + params.clip.face_steps, interval.near), interval.near);
    const auto slab = [&](Real t) { return to_int(select(live, t, 0.0f) * per_step); };
    constexpr int never = 1 << 30;
    first = lowest(select(live, slab(interval.near), Int(never)));
    end = 1 - lowest(select(live, 0 - slab(interval.far), Int(never)));
    inner_first_ = 1 - lowest(select(live, 0 - slab(face_end), Int(never)));
    inner_end_ = lowest(select(live, slab(interval.far), Int(never)));
  }

  struct Cells {
    Int word;
    Real reach;  ///< How many cells the part reaches from the middle of what the word covers
  };

  VOLRENDER_INLINE Real middle_of(Int slab) const {
    return (to_real(slab) + 0.5f) * static_cast<float>(params_.view.slab_steps);
  }

  /// How far, in steps, the samples of the slab with its middle at t can be from that middle.
  VOLRENDER_INLINE Real radius_at(Real t) const {
    const View& view = params_.view;
    return 0.5f * static_cast<float>(view.slab_steps) + view.beam_radius + view.beam_growth * t;
  }

  /// `combine` of what `judge` says of the Cells of each of the slab's parts.
  VOLRENDER_INLINE Int over_parts(Int slab, const auto& judge, const auto& combine) const {
    const View& view = params_.view;
    const Real t = to_real(slab) * static_cast<float>(view.slab_steps) + view.half_part_steps;
    const Cells one = cells_around(t);
    const Cells other = view.halves_slabs ? cells_around(t + 2.0f * view.half_part_steps) : one;
    return combine(judge(one), judge(other));
  }

  /// Where not every ray is inside for the whole slab.
  VOLRENDER_INLINE Mask at_edge(Int slab) const { return slab < inner_first_ || slab > inner_end_ - 1; }

  VOLRENDER_INLINE const Ray& axis() const { return axis_; }

  int first = 0;
  int end = 0;

 private:
  VOLRENDER_INLINE Cells cells_around(Real t) const {
    const View& view = params_.view;
    const CellGrid& grid = params_.cells;
    const Vec3 middle = origin_cells_ + direction_cells_ * t;
    const CellIndex cell(grid, middle);
    const Vec3 reach =
        Vec3(view.reach) + abs(direction_cells_) * view.half_part_steps + Vec3(view.reach_growth) * t;
    // Samples beyond the grid are clamped to it, so the middle can be too.
    const auto off = [](Real coordinate, Int index) {
      return abs(saturate(coordinate - to_real(index)) - 0.5f);
    };
    const Vec3 off_center{off(middle.x, cell.x), off(middle.y, cell.y), off(middle.z, cell.z)};
    return {cell.word_in(grid), largest(off_center + reach)};
  }

  const MarchParams& params_;
  const Ray& axis_;
  Vec3 origin_cells_;
  Vec3 direction_cells_;
  int inner_first_ = 0;
  int inner_end_ = 0;
};

/// What each lane's slab needs.
struct Needs {
  Mask samples, medium, fine, care;
};

/// Three bits for each radius: the number of the first of a word's radii that is as large.
constexpr int bit_for_each_radius() {
  int bits = 0;
  for (int radius = 0, bit = 0; radius <= largest_cell_radius; ++radius) {
    if (cell_radius(bit) < radius) ++bit;
    bits |= bit << 3 * radius;
  }
  return bits;
}

VOLRENDER_INLINE Needs demands_near(const Beam& beam, Int slab) {
  constexpr int bits = bit_for_each_radius();
  const auto demands = [&](const Beam::Cells& cells) {
    const Int radius = to_int(min(cells.reach + 0.5f, largest_cell_radius + 1.0f));
    const Int bit = shift_right(Int(bits), radius * 3) & 7;
    return select(radius > largest_cell_radius, Int(0xffff), shift_right(cells.word, bit));
  };
  const Int found = beam.over_parts(slab, demands, [](Int one, Int other) { return one | other; });
  const auto has = [&](Demand demand) { return (found & (demand_bits(demand) & radius_bits(0))) > 0; };
  return {has(Demand::samples), has(Demand::medium), has(Demand::fine), beam.at_edge(slab)};
}

/// The needs of one slab for each lane, dealt out front to back as segments.
class SlabRuns {
 public:
  /// Rays are likely to end where fine steps are needed, so there a segment is only as long as `batch` steps
  /// need, unless it `is_sifted`.
  VOLRENDER_INLINE SlabRuns(const Needs& needs, Mask exists, int first_slab, int slab_steps, int batch,
                            bool is_sifted)
      : waiting_(ballot(needs.samples && exists)),
        medium_(ballot(needs.medium)),
        fine_(ballot(needs.fine)),
        care_(ballot(needs.care)),
        first_slab_(first_slab),
        slab_steps_(slab_steps) {
    const auto changes = [](std::uint32_t bits) { return bits ^ bits >> 1; };
    const std::uint32_t batch_ends = batch <= slab_steps       ? ~0u
                                     : batch <= 2 * slab_steps ? 0xaaaaaaaau
                                                               : 0x88888888u;
    ends_ =
        changes(medium_) | changes(fine_) | changes(care_) | (fine_ & batch_ends & (is_sifted ? care_ : ~0u));
  }

  VOLRENDER_INLINE bool empty() const { return waiting_ == 0; }

  /// Takes the nearest slab, with those behind it that have the same needs.
  VOLRENDER_INLINE Segment take() {
    const std::uint32_t run_ends = waiting_ & (ends_ | ~(waiting_ >> 1));
    const std::uint32_t run = waiting_ & (run_ends ^ (run_ends - 1u));
    waiting_ ^= run;
    const int doublings = (fine_ & run) != 0 ? 0 : (medium_ & run) != 0 ? 1 : 2;
    return {(first_slab_ + trailing_zeros(run)) * slab_steps_, 1 << doublings,
            count_ones(run) * slab_steps_ >> doublings, (care_ & run) != 0};
  }

 private:
  std::uint32_t waiting_, medium_, fine_, care_;
  std::uint32_t ends_ = 0;  ///< The slabs after which the needs change
  int first_slab_;
  int slab_steps_;
};

}  // namespace volrender::VOLRENDER_LANES
