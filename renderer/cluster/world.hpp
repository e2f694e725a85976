#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace volrender {

/// The ranks of an MPI job. Every rank must make each call but send and receive, in the same order, and from
/// the thread that started the job.
class World {
 public:
  /// Starts MPI and calls `work`. If that throws on any rank, the rank prints why and ends the whole job.
  static void run(const std::function<void(const World&)>& work);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool leads() const { return rank_ == 0; }
  /// Among the ranks of this machine.
  int local_rank() const { return local_rank_; }

  /// A rank's share of `count` things: the first, and the one after the last.
  std::pair<std::size_t, std::size_t> share_of(std::size_t count, int rank) const {
    return {count * rank / size_, count * (rank + 1) / size_};
  }

  /// From the leader to all.
  void broadcast(std::span<std::byte> bytes) const;
  void broadcast(std::string& text) const;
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
  World();

  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
};

}  // namespace volrender
