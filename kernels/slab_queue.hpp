#pragma once

// The order in which a projection visits a tile's slabs. Once the most promising ones have been sampled, few
// of the others can still beat any ray's score.

#include "kernels/slabs.hpp"

namespace volrender::VOLRENDER_LANES {

/// The most that each lane's slab can score, in the units of CellGrid::words.
VOLRENDER_INLINE Int slab_bound(const CellGrid& grid, const Beam& beam, Int slab) {
  const auto bound = [&](const Beam::Cells& cells) {
    return select(cells.reach < 0.5f * static_cast<float>(grid.bound_width), cells.word, Int(0xffff));
  };
  return beam.over_parts(slab, bound, [](Int one, Int other) { return max(one, other); });
}

/// Some of a beam's slabs, dealt out by falling bound. Where one queue cannot hold them all, each takes every
/// second or third, so that the first already finds a good score.
class SlabQueue {
 public:
  static constexpr int slabs_per_lane = lane_count < 32 ? 8 : 4;

  VOLRENDER_INLINE static int count_for(const Beam& beam) {
    return (beam.end - beam.first - 1) / (slabs_per_lane * lane_count) + 1;
  }

  VOLRENDER_INLINE SlabQueue(const CellGrid& grid, const Beam& beam, int index)
      : first_(beam.first + index), spacing_(count_for(beam)) {
    for (int i = 0; i < slabs_per_lane; ++i) {
      keys_[i] = none;
      if (first_ + i * lane_count * spacing_ >= beam.end) continue;
      const Int place = i * lane_count + lane_index();
      const Int slab = first_ + place * spacing_;
      const Int key =
          slab_bound(grid, beam, slab) << bound_shift | select(beam.at_edge(slab), place, place | inner);
      keys_[i] = select(slab < beam.end, key, Int(none));
    }
  }

  /// Moves on to the next slab, if there is one.
  VOLRENDER_INLINE bool advance() {
    Int next = none;
    for (const Int& key : keys_) next = max(next, select(key < current_, key, Int(none)));
    current_ = -lowest(0 - next);
    return current_ != none;
  }

  VOLRENDER_INLINE int slab() const { return first_ + (current_ & (inner - 1)) * spacing_; }
  VOLRENDER_INLINE int bound() const { return current_ >> bound_shift; }
  VOLRENDER_INLINE bool at_edge() const { return (current_ & inner) == 0; }

 private:
  static constexpr int bound_shift = 8;
  static constexpr int inner = 1 << (bound_shift - 1);
  static constexpr int none = -1;
  static_assert(slabs_per_lane * lane_count <= inner);

  Int keys_[slabs_per_lane];  ///< A slab's bound, whether it is inner, and its place in the queue
  int current_ = 1 << 30;
  int first_;
  int spacing_;
};

}  // namespace volrender::VOLRENDER_LANES
