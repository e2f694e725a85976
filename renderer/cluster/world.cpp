#include "renderer/cluster/world.hpp"

#include <mpi.h>

#include <chrono>
#include <cstdio>
#include <thread>

#include <fmt/core.h>

#include "renderer/volume/error.hpp"

// MPI's default error handler ends the job, so no call here can return a failure.
namespace volrender {
namespace {

/// MPI counts in ints, so large frames are counted in items and not in bytes.
class ItemType {
 public:
  explicit ItemType(std::size_t bytes) {
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  ~ItemType() { MPI_Type_free(&type_); }
  ItemType(const ItemType&) = delete;
  ItemType& operator=(const ItemType&) = delete;

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_{};
};

struct Shares {
  Shares(const World& world, std::size_t count) {
    for (int rank = 0; rank < world.size(); ++rank) {
      const auto [first, last] = world.share_of(count, rank);
      starts.push_back(static_cast<int>(first));
      counts.push_back(static_cast<int>(last - first));
    }
  }

  std::vector<int> starts, counts;
};

}  // namespace

World::World(int communicator) : communicator_(communicator) {
  MPI_Comm_rank(MPI_Comm_f2c(communicator_), &rank_);
  MPI_Comm_size(MPI_Comm_f2c(communicator_), &size_);
}

World World::machine() const {
  MPI_Comm machine{};
  MPI_Comm_split_type(MPI_Comm_f2c(communicator_), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  return World(MPI_Comm_c2f(machine));
}

void World::run(const std::function<void(const World&)>& work) {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  const World world(MPI_Comm_c2f(MPI_COMM_WORLD));
  try {
    if (provided < MPI_THREAD_SERIALIZED) throw Error("this MPI was built without support for threads");
    work(world);
  } catch (const std::exception& error) {
    // The other ranks may be waiting for this one, or have minutes of work before they would hear of it.
    fmt::print(stderr, "volrender: rank {}: {}\n", world.rank(), error.what());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}

void World::broadcast_bytes(std::span<std::byte> bytes) const {
  MPI_Bcast(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, MPI_Comm_f2c(communicator_));
}

void World::wait_for_all() const {
  MPI_Request request{};
  MPI_Ibarrier(MPI_Comm_f2c(communicator_), &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && done == 0;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

int World::sum(int value) const {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_Comm_f2c(communicator_));
  return value;
}

void World::sum(std::span<float> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_FLOAT, MPI_SUM,
                MPI_Comm_f2c(communicator_));
}

void World::take_lowest(std::span<double> values) const {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_MIN,
                MPI_Comm_f2c(communicator_));
}

void World::exchange(std::span<const std::byte> items, std::size_t item_bytes,
                     std::span<std::byte> shares) const {
  const ItemType type(item_bytes);
  const Shares sent(*this, items.size() / item_bytes);
  const Shares received(*this, shares.size() / item_bytes);
  MPI_Alltoallv(items.data(), sent.counts.data(), sent.starts.data(), type.get(), shares.data(),
                received.counts.data(), received.starts.data(), type.get(), MPI_Comm_f2c(communicator_));
}

void World::gather(std::span<const std::byte> share, std::size_t count, std::size_t item_bytes,
                   std::byte* whole) const {
  const ItemType type(item_bytes);
  const Shares shares(*this, count);
  MPI_Gatherv(share.data(), shares.counts[rank_], type.get(), whole, shares.counts.data(),
              shares.starts.data(), type.get(), 0, MPI_Comm_f2c(communicator_));
}

void World::send_to_leader(std::span<const std::byte> bytes) const {
  // It waits for the leader, which would otherwise have to hold whatever the others draw ahead.
  MPI_Ssend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, 0, MPI_Comm_f2c(communicator_));
}

void World::receive_from(int rank, std::span<std::byte> bytes) const {
  MPI_Recv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, rank, 0, MPI_Comm_f2c(communicator_),
           MPI_STATUS_IGNORE);
}

}  // namespace volrender
