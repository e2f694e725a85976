#pragma once

#include <deque>
#include <vector>

#include "kernels/variant.hpp"

namespace volrender::viewer {

/// The times of recent frames, in order and by variant.
class Timings {
 public:
  static constexpr std::size_t frames_kept = 120;

  struct Sample {
    double kernel_ms = 0.0;
    double frame_ms = 0.0;  ///< From asking for the frame until it was on the screen
  };

  struct Row {
    Variant variant;
    std::deque<double> kernel_ms;
    bool stale = false;  ///< Timed on an earlier scene, and so not to be compared

    double median_ms() const;
  };

  void add_frame(const Sample& sample);
  void add_variant(const Variant& variant, double kernel_ms);
  void scene_changed();

  const std::deque<Sample>& frames() const { return frames_; }
  /// In the order in which they were first tried.
  const std::vector<Row>& rows() const { return rows_; }

 private:
  std::deque<Sample> frames_;
  std::vector<Row> rows_;
};

}  // namespace volrender::viewer
