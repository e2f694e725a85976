#pragma once

#include <vector>

#include "renderer/bench/listing.hpp"

namespace volrender {

struct Loop {
  std::vector<std::size_t> body;  ///< The instructions of a trip, without those of inner loops
  bool is_innermost = true;
};

/// Finds the cycles in a kernel's control flow, wherever the compiler has placed their parts.
std::vector<Loop> find_loops(const Listing& listing);

int count_in(const Listing& listing, const Loop& loop, Operation operation);

/// In the loop that has most of them; 0 if no loop has any.
int most_per_trip(const Listing& listing, Operation operation);

}  // namespace volrender
