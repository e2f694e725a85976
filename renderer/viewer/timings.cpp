#include "renderer/viewer/timings.hpp"

#include <algorithm>

namespace volrender::viewer {

double Timings::Row::median_ms() const {
  std::vector<double> sorted(kernel_ms.begin(), kernel_ms.end());
  std::ranges::sort(sorted);
  return (sorted[sorted.size() / 2] + sorted[(sorted.size() - 1) / 2]) / 2;
}

void Timings::add_frame(const Sample& sample) {
  frames_.push_back(sample);
  if (frames_.size() > frames_kept) frames_.pop_front();
}

void Timings::add_variant(const Variant& variant, double kernel_ms) {
  auto row = std::ranges::find(rows_, variant, &Row::variant);
  if (row == rows_.end()) row = rows_.insert(row, {variant});
  if (row->stale) *row = {variant};
  row->kernel_ms.push_back(kernel_ms);
  if (row->kernel_ms.size() > frames_kept) row->kernel_ms.pop_front();
}

void Timings::scene_changed() {
  for (Row& row : rows_) row.stale = true;
}

}  // namespace volrender::viewer
