#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "renderer/io/load.hpp"

namespace volrender::viewer {

/// What a cancelled job's Progress throws.
struct Cancelled : std::exception {};

/// What to tell the user about a job that threw. Unset if it was cancelled.
std::optional<std::string> message_of(const std::exception_ptr& failure);

/// A thread that runs one job at a time, so that the window never waits for one.
class Worker {
 public:
  using Job = std::function<void(const Progress&)>;
  /// Gets what the job threw, or null.
  using Sequel = std::function<void(const std::exception_ptr&)>;

  /// `wake` is called on the worker's thread when there is progress to show or a job has ended.
  explicit Worker(std::function<void()> wake);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Only while not busy.
  void start(Job job, Sequel sequel);
  /// From `start` until `collect` has run the sequel.
  bool busy() const { return static_cast<bool>(sequel_); }
  double fraction_done() const { return fraction_; }
  void cancel() { cancelled_ = true; }
  /// Runs the sequel on this thread if the job ends within `patience`.
  void collect(std::chrono::milliseconds patience = {});

 private:
  void serve();

  std::function<void()> wake_;
  Sequel sequel_;
  std::atomic<double> fraction_ = 0.0;
  std::atomic<bool> cancelled_ = false;

  std::mutex mutex_;  ///< Guards the four below
  Job job_;
  std::exception_ptr failure_;
  bool ended_ = false;
  bool stopping_ = false;
  std::condition_variable changed_;
  std::thread thread_;
};

}  // namespace volrender::viewer
