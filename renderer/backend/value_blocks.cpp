#include "renderer/backend/value_blocks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <tbb/parallel_for.h>

namespace volrender {
namespace {

/// The lowest and highest finite value in each column of some rows. Unlike a range for each row, it
/// vectorises.
template <class T>
struct Columns {
  std::vector<T> lows, highs;

  explicit Columns(int count)
      : lows(count, std::numeric_limits<T>::max()), highs(count, std::numeric_limits<T>::lowest()) {}

  void add(const T* __restrict values) {
    T* __restrict low = lows.data();
    T* __restrict high = highs.data();
    for (std::size_t i = 0, count = lows.size(); i < count; ++i) {
      const T value = values[i];
      const bool finite = std::is_integral_v<T> || value - value == 0;  // NOLINT(misc-redundant-expression)
      low[i] = finite & (value < low[i]) ? value : low[i];
      high[i] = finite & (value > high[i]) ? value : high[i];
    }
  }

  StoredRange range(int first, int end) const {
    const T low = *std::min_element(lows.begin() + first, lows.begin() + end);
    const T high = *std::max_element(highs.begin() + first, highs.begin() + end);
    return low > high ? StoredRange{} : StoredRange{static_cast<double>(low), static_cast<double>(high)};
  }
};

int block_edge(const glm::ivec3& size) {
  constexpr double most_blocks = 1 << 22;
  int edge = 16;
  while (1.0 * size.x * size.y * size.z / edge / edge / edge > most_blocks) edge *= 2;
  return edge;
}

}  // namespace

StoredRange merge(const StoredRange& a, const StoredRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

ValueBlocks::ValueBlocks(const Field& field, const VoxelBox& box)
    : box_(box),
      edge_(block_edge(box.size())),
      counts_((box.size() + edge_ - 1) / edge_),
      ranges_(std::size_t{1} * counts_.x * counts_.y * counts_.z) {
  const glm::ivec3 size = box.size();
  with_voxel_type(field.type, [&]<class T>(T) {
    tbb::parallel_for(0, counts_.y * counts_.z, [&](int row) {
      const int first_y = row % counts_.y * edge_, first_z = row / counts_.y * edge_;
      Columns<T> columns(size.x);
      for (int z = first_z; z < std::min(first_z + edge_, size.z); ++z) {
        for (int y = first_y; y < std::min(first_y + edge_, size.y); ++y)
          columns.add(row_of<T>(field, box, y, z));
      }
      for (int x = 0; x < counts_.x; ++x) {
        ranges_[std::size_t{1} * row * counts_.x + x] =
            columns.range(x * edge_, std::min((x + 1) * edge_, size.x));
      }
    });
  });
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < counts_[axis]; ++i) {
      VoxelBox layer = box;
      layer.low[axis] += i * edge_;
      layer.high[axis] = layer.low[axis] + 1;
      layers_[axis].push_back(range_in(layer));
    }
  }
}

StoredRange ValueBlocks::range_in_layers(int axis, int first, int end) const {
  return std::accumulate(layers_[axis].begin() + first, layers_[axis].begin() + end, StoredRange{}, merge);
}

StoredRange ValueBlocks::range_in(const VoxelBox& part) const {
  const glm::ivec3 first = glm::max(part.low - box_.low, 0) / edge_;
  const glm::ivec3 last = glm::min((part.high - 1 - box_.low) / edge_, counts_ - 1);
  StoredRange range;
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x)
        range = merge(range, ranges_[(std::size_t{1} * z * counts_.y + y) * counts_.x + x]);
    }
  }
  return range;
}

}  // namespace volrender
