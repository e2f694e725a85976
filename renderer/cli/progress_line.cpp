#include "renderer/cli/progress_line.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

#include <fmt/format.h>

namespace volrender {

ProgressLine::ProgressLine(std::string activity)
    : activity_(std::move(activity)), terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (shown_ && terminal_) std::cerr << "\r\033[K";
}

void ProgressLine::show(double fraction) {
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds < next_seconds_ || fraction <= 0.0 || fraction >= 1.0) return;
  // A log gets whole lines, ever more rarely.
  next_seconds_ = seconds + (terminal_ ? 0.1 : std::clamp(seconds, 2.0, 60.0));
  shown_ = true;
  const long left = std::lround(std::ceil(seconds * (1.0 - fraction) / fraction));
  const std::string line =
      fmt::format("{} {}%, {}:{:02} left", activity_, static_cast<int>(100 * fraction), left / 60, left % 60);
  std::cerr << (terminal_ ? "\r" + line + "\033[K" : line + "\n");
}

}  // namespace volrender
