#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/march_params.hpp"
#include "renderer/bench/listing.hpp"
#include "renderer/bench/report.hpp"

namespace volrender {

/// What a march kernel's PTX or SASS shows.
struct CodeFacts {
  int instructions = 0;
  /// In the star loop where there is one, else in the march loop; of unrolled loops, in the main one.
  int fetches_per_trip = 0;
  /// Of the loop's body in a trip. Unset for the plain variants, whose body is another.
  std::optional<int> copies;
  std::optional<Variant> same_as;  ///< The first variant of this kind with the very same instructions
};

struct KernelProof {
  Kind kind = Kind::unlit;
  Variant variant;
  std::string symbol;
  CodeFacts ptx;
  std::optional<CodeFacts> sass;
};

/// Reads this program's march kernels, and needs no GPU. With none `wanted`, all that have variants.
std::vector<KernelProof> prove_kernels(std::span<const KernelChoice> wanted = {},
                                       std::optional<int> architecture = {});

/// Adds a table for each kind of kernel.
void report_proofs(Report& report, std::span<const KernelProof> proofs);

}  // namespace volrender
