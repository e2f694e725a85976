#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace volrender {

/// Ranks of an MPI job. Every one must make each call but send and receive, in the same order, and from one
/// thread at a time.
class World {
 public:
  /// Starts MPI and calls `work`. If that throws on any rank, the rank prints why and ends the whole job.
  static void run(const std::function<void(const World&)>& work);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool leads() const { return rank_ == 0; }
  /// Those of the ranks that run on this machine. It lasts as long as the job.
  World machine() const;

  /// A rank's share of `count` things: the first, and the one after the last.
  std::pair<std::size_t, std::size_t> share_of(std::size_t count, int rank) const {
    return {count * rank / size_, count * (rank + 1) / size_};
  }

  /// From the leader to all.
  template <class... Values>
  void broadcast(Values&... values) const {
    (broadcast_one(values), ...);
  }
  /// It sleeps, where MPI's own waits would take cores from the ranks that still work.
  void wait_for_all() const;
  int sum(int value) const;
  void sum(std::span<float> values) const;
  void take_lowest(std::span<double> values) const;

  /// Gives each rank its share of every rank's `items`, one rank's after another's.
  void exchange(std::span<const std::byte> items, std::size_t item_bytes, std::span<std::byte> shares) const;
  /// Puts each rank's share of `count` items in its place in the leader's `whole`.
  void gather(std::span<const std::byte> share, std::size_t count, std::size_t item_bytes,
              std::byte* whole) const;

  void send_to_leader(std::span<const std::byte> bytes) const;
  void receive_from(int rank, std::span<std::byte> bytes) const;

 private:
  explicit World(int communicator);

  void broadcast_bytes(std::span<std::byte> bytes) const;

  /// Takes plain values, strings, and vectors of either.
  template <class Value>
  void broadcast_one(Value& value) const {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      broadcast_bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else {
      std::size_t size = value.size();
      broadcast_one(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>) {
        broadcast_bytes(std::as_writable_bytes(std::span(value)));
      } else {
        for (auto& item : value) broadcast_one(item);
      }
    }
  }

  int communicator_;  ///< Its Fortran handle, which needs no header
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace volrender
