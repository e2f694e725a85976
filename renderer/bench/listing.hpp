#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "renderer/bench/operation.hpp"

namespace volrender {

struct Instruction {
  std::string text;  ///< Without the names that differ between copies of one kernel
  Operation operation = Operation::other;
  std::optional<std::size_t> target;  ///< Of a branch: an index into the listing
  bool falls_through = true;

  bool operator==(const Instruction&) const = default;
};

/// One kernel's code.
using Listing = std::vector<Instruction>;
/// By symbol.
using Listings = std::map<std::string, Listing>;

/// The kernels whose symbol `is_wanted`, in PTX that may lie amid other bytes.
Listings parse_ptx(std::string_view text, const std::function<bool(const std::string&)>& is_wanted);

/// The same in the output of `cuobjdump -sass` for one architecture.
Listings parse_sass(std::string_view text, const std::function<bool(const std::string&)>& is_wanted);

/// Of the code that `cuobjdump -lelf` lists, what a GPU of `architecture`, such as 90, would run: as in
/// "sm_90". With none given, the latest. Empty if there is none.
std::string choose_code(std::string_view listed, std::optional<int> architecture);

/// This program's own code. It is built uncompressed, so reading its PTX takes no tool.
struct BuiltCode {
  Listings ptx;
  Listings sass;  ///< Empty without cuobjdump, or if the driver compiles the PTX for this GPU
};

inline constexpr std::string_view why_no_sass =
    "Only PTX was read. SASS needs cuobjdump and nvdisasm on PATH, and a build for this GPU.";

BuiltCode read_built_code(const std::function<bool(const std::string&)>& is_wanted,
                          std::optional<int> architecture);

}  // namespace volrender
