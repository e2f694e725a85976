#pragma once

#include <functional>
#include <string_view>

#include "renderer/io/file.hpp"
#include "renderer/io/load.hpp"

namespace volrender::io {

/// Passes a record of at most most_record_bytes from a child process to its parent.
using Send = std::function<void(std::string_view record)>;
inline constexpr std::size_t most_record_bytes = 1000;

/// Work on files with a library that aborts, hangs or prints when one is corrupt.
struct IsolatedWork {
  std::size_t count = 0;
  /// Runs in a child process: only its records and what it writes to shared memory remain. It must not use
  /// TBB.
  std::function<void(std::size_t index, const Send& send)> run;
  /// Runs in the caller, with each item's records in the order in which they were sent.
  std::function<void(std::size_t index, std::string_view record)> receive;
  /// What to put in front of an item's error.
  std::function<fs::path(std::size_t index)> name;
  /// An item fails if the library prints one of these, as some do in place of reporting an error.
  std::vector<std::string_view> fatal_warnings;
  /// What a child may allocate beyond 256 MiB, so that a corrupt length fails at once.
  std::size_t most_extra_bytes = 0;
  int most_cpu_seconds = 30;  ///< For one item
};

/// Shares the items among one child process for each core. Throws an Error for the first that fails in any
/// way.
void run_isolated(const IsolatedWork& work, const Progress& progress);

}  // namespace volrender::io
