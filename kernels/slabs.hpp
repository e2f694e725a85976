#pragma once

// Empty-space skipping for a whole tile at once. The tile's rays form a narrow beam, cut across into slabs of
// a few steps. Each lane looks up the cells around a different slab, and a vote turns the answers into bit
// masks: 32 slabs for one load per thread, with no chain of dependent loads and no divergence.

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

/// The slabs of one tile over one interval.
class Beam {
 public:
  VOLRENDER_INLINE Beam(const MarchParams& params, const Ray& axis, const Interval& interval, Mask live)
      : params_(params), axis_(axis) {
    const float per_step = 1.0f / static_cast<float>(params.view.slab_steps);
    const Real near = select(live, interval.near, 0.0f) * per_step;
    const Real far = select(live, interval.far, 0.0f) * per_step;
    const Real face_end =
        select(dot(interval.face, interval.face) > 0.0f, near + params.clip.face_steps * per_step, near);
    constexpr int never = 1 << 30;
    first = lowest(select(live, to_int(near), Int(never)));
    end = 1 - lowest(select(live, 0 - to_int(far), Int(never)));
    inner_first_ = 1 - lowest(select(live, 0 - to_int(face_end), Int(never)));
    inner_end_ = lowest(select(live, to_int(far), Int(never)));
  }

  struct Cells {
    Int word;
    Real radius;  ///< How many cells from the word's the slab reaches
  };

  VOLRENDER_INLINE Real middle_of(Int slab) const {
    return (to_real(slab) + 0.5f) * static_cast<float>(params_.view.slab_steps);
  }

  /// How far, in steps, the samples of the slab with its middle at t can be from that middle.
  VOLRENDER_INLINE Real radius_at(Real t) const {
    const View& view = params_.view;
    return 0.5f * static_cast<float>(view.slab_steps) + view.beam_radius + view.beam_growth * t;
  }

  VOLRENDER_INLINE Cells cells_of(Int slab) const {
    const View& view = params_.view;
    const CellGrid& grid = params_.cells;
    const float per_voxel = 1.0f / static_cast<float>(grid.edge);
    const Real t = middle_of(slab);
    const Vec3 middle = (axis_.voxel_at(t) - Vec3(0.5f)) * per_voxel;
    const Vec3 reach =
        abs(axis_.direction_voxels) * (0.5f * static_cast<float>(view.slab_steps) * per_voxel) +
        Vec3(view.reach) + Vec3(view.reach_growth) * t;
    const Vec3 last{to_real(grid.size.x - 1), to_real(grid.size.y - 1), to_real(grid.size.z - 1)};
    const Vec3 cell = floor(clamp(middle, Vec3(0.0f), last));
    const Real radius = max(largest(cell - floor(middle - reach)), largest(floor(middle + reach) - cell));
    return {
        gather(grid.words, (to_int(cell.z) * grid.size.y + to_int(cell.y)) * grid.size.x + to_int(cell.x)),
        radius};
  }

  /// Where not every ray is inside for the whole slab.
  VOLRENDER_INLINE Mask at_edge(Int slab) const { return slab < inner_first_ || slab > inner_end_ - 1; }

  VOLRENDER_INLINE const Ray& axis() const { return axis_; }

  int first = 0;
  int end = 0;

 private:
  const MarchParams& params_;
  const Ray& axis_;
  int inner_first_ = 0;
  int inner_end_ = 0;
};

/// What each lane's slab needs.
struct Needs {
  Mask samples, medium, fine, care;
};

VOLRENDER_INLINE Needs demands_near(const Beam& beam, Int slab) {
  const Beam::Cells cells = beam.cells_of(slab);
  Int wanted = radius_bits(cell_radius_count - 1);
  for (int bit = cell_radius_count - 2; bit >= 0; --bit) {
    wanted = select(cells.radius <= static_cast<float>(cell_radius(bit)), Int(radius_bits(bit)), wanted);
  }
  const Int found =
      select(cells.radius <= static_cast<float>(largest_cell_radius), cells.word & wanted, wanted);
  const auto has = [&](Demand demand) { return (found & demand_bits(demand)) > 0; };
  return {has(Demand::samples), has(Demand::medium), has(Demand::fine), beam.at_edge(slab)};
}

/// The needs of one slab for each lane, dealt out front to back as segments.
class SlabRuns {
 public:
  VOLRENDER_INLINE SlabRuns(const Needs& needs, Mask exists, int first_slab, int slab_steps)
      : waiting_(ballot(needs.samples && exists)),
        medium_(ballot(needs.medium)),
        fine_(ballot(needs.fine)),
        care_(ballot(needs.care)),
        first_slab_(first_slab),
        slab_steps_(slab_steps) {}

  VOLRENDER_INLINE bool empty() const { return waiting_ == 0; }
  VOLRENDER_INLINE void keep_only(Mask slabs) { waiting_ &= ballot(slabs); }

  /// Takes the nearest slab, with those behind it that have the same needs. Rays are likely to end where fine
  /// steps are needed, so at most `fine_slabs` are joined there.
  VOLRENDER_INLINE Segment take(int fine_slabs) {
    const int at = trailing_zeros(waiting_);
    const auto differing = [at](std::uint32_t bits) { return bits ^ (0u - (bits >> at & 1u)); };
    const std::uint32_t others = ~waiting_ | differing(medium_) | differing(fine_) | differing(care_);
    const bool fine = (fine_ >> at & 1u) != 0;
    const int doublings = fine ? 0 : 2 - static_cast<int>(medium_ >> at & 1u);
    const int slabs = min(min(trailing_zeros(others >> at), 32 - at), fine ? fine_slabs : 16);
    waiting_ &= ~(((1u << slabs) - 1u) << at);
    return {(first_slab_ + at) * slab_steps_, 1 << doublings, slabs * slab_steps_ >> doublings,
            (care_ >> at & 1u) != 0};
  }

 private:
  std::uint32_t waiting_, medium_, fine_, care_;
  int first_slab_;
  int slab_steps_;
};

}  // namespace volrender::VOLRENDER_LANES
