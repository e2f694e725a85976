#include "renderer/viewer/worker.hpp"

#include <utility>

namespace volrender::viewer {

std::optional<std::string> message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Cancelled&) {
    return std::nullopt;
  } catch (const std::bad_alloc&) {
    return "There is not enough memory for that.";
  } catch (const std::exception& error) {
    return error.what();
  }
}

Worker::Worker(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { serve(); }) {}

Worker::~Worker() {
  cancel();
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::start(Job job, Sequel sequel) {
  sequel_ = std::move(sequel);
  fraction_ = 0.0;
  cancelled_ = false;
  const std::lock_guard lock(mutex_);
  job_ = std::move(job);
  ended_ = false;
  changed_.notify_all();
}

void Worker::collect(std::chrono::milliseconds patience) {
  if (!busy()) return;
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [this] { return ended_; })) return;
  const std::exception_ptr failure = failure_;
  lock.unlock();
  std::exchange(sequel_, nullptr)(failure);
}

void Worker::serve() {
  auto last_wake = std::chrono::steady_clock::now();
  const Progress progress = [&](double fraction) {
    if (cancelled_) throw Cancelled();
    fraction_ = fraction;
    const auto now = std::chrono::steady_clock::now();
    if (now - last_wake < std::chrono::milliseconds(200)) return;
    last_wake = now;
    wake_();
  };

  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || job_; });
    if (stopping_) return;
    const Job job = std::exchange(job_, nullptr);
    lock.unlock();
    std::exception_ptr failure;
    last_wake = std::chrono::steady_clock::now();
    try {
      job(progress);
    } catch (...) {
      // A reader may have wrapped Cancelled in an error of its own.
      failure = cancelled_ ? std::make_exception_ptr(Cancelled()) : std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
    wake_();
  }
}

}  // namespace volrender::viewer
