#pragma once

#include <chrono>
#include <string>

#include "renderer/io/load.hpp"

namespace volrender {

/// Shows on standard error how far a job is and how long it has left. It stays silent for a short job.
class ProgressLine {
 public:
  explicit ProgressLine(std::string activity);
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  Progress listener() {
    return [this](double fraction) { show(fraction); };
  }

 private:
  void show(double fraction);

  std::string activity_;
  bool terminal_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_seconds_ = 0.7;
  bool shown_ = false;
};

}  // namespace volrender
