#pragma once

#include <cstddef>
#include <mutex>

#include "renderer/io/load.hpp"

namespace volrender::io {

/// Adds up work from many threads, and tells a listener of each further hundredth.
class ProgressCounter {
 public:
  ProgressCounter(const Progress& listener, std::size_t total) : listener_(listener), total_(total) {}

  void add(std::size_t work) {
    if (!listener_) return;
    const std::lock_guard lock(mutex_);
    const std::size_t before = done_ * 100 / total_;
    done_ += work;
    if (done_ * 100 / total_ > before) listener_(static_cast<double>(done_) / static_cast<double>(total_));
  }

 private:
  const Progress& listener_;
  std::size_t total_;
  std::size_t done_ = 0;
  std::mutex mutex_;
};

}  // namespace volrender::io
