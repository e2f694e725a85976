#include "renderer/bench/loops.hpp"

#include <algorithm>

namespace volrender {
namespace {

using Edges = std::vector<std::vector<std::size_t>>;
using Set = std::vector<bool>;

struct Flow {
  Edges successors;
  Edges predecessors;
};

Flow flow_of(const Listing& listing) {
  Flow flow{Edges(listing.size()), Edges(listing.size())};
  for (std::size_t i = 0; i < listing.size(); ++i) {
    if (listing[i].falls_through && i + 1 < listing.size()) flow.successors[i].push_back(i + 1);
    if (listing[i].target) flow.successors[i].push_back(*listing[i].target);
    for (const std::size_t next : flow.successors[i]) flow.predecessors[next].push_back(i);
  }
  return flow;
}

/// In one step or more, without leaving `within`.
Set reachable(const Edges& edges, std::size_t start, const Set& within) {
  Set reached(within.size());
  for (std::vector<std::size_t> open{start}; !open.empty();) {
    const std::size_t from = open.back();
    open.pop_back();
    for (const std::size_t to : edges[from]) {
      if (!within[to] || reached[to]) continue;
      reached[to] = true;
      open.push_back(to);
    }
  }
  return reached;
}

/// Adds the loops among `open`, and removes their instructions from it. A loop's inner loops are the cycles
/// that remain without its entry.
void take_loops(const Flow& flow, Set& open, std::vector<Loop>& loops) {
  for (std::size_t start = 0; start < open.size(); ++start) {
    const auto leads_back = [&](std::size_t from) { return from >= start; };
    if (!open[start] || std::ranges::none_of(flow.predecessors[start], leads_back)) continue;
    Set cycle = reachable(flow.predecessors, start, reachable(flow.successors, start, open));
    if (!cycle[start]) continue;

    std::size_t entry = start;
    for (std::size_t i = open.size(); i-- > 0;) {
      if (!cycle[i]) continue;
      open[i] = false;
      if (std::ranges::any_of(flow.predecessors[i], [&](std::size_t from) { return !cycle[from]; }))
        entry = i;
    }
    cycle[entry] = false;
    const std::size_t count_before = loops.size();
    take_loops(flow, cycle, loops);
    Loop loop{{entry}, loops.size() == count_before};
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      if (cycle[i]) loop.body.push_back(i);
    }
    loops.push_back(std::move(loop));
  }
}

}  // namespace

std::vector<Loop> find_loops(const Listing& listing) {
  std::vector<Loop> loops;
  Set open(listing.size(), true);
  take_loops(flow_of(listing), open, loops);
  return loops;
}

int count_in(const Listing& listing, const Loop& loop, Operation operation) {
  return static_cast<int>(
      std::ranges::count(loop.body, operation, [&](std::size_t i) { return listing[i].operation; }));
}

int most_per_trip(const Listing& listing, Operation operation) {
  int most = 0;
  for (const Loop& loop : find_loops(listing)) most = std::max(most, count_in(listing, loop, operation));
  return most;
}

}  // namespace volrender
