#include "renderer/bench/proof.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/comparison.hpp"
#include "renderer/bench/loops.hpp"

namespace volrender {
namespace {

constexpr int sass_instruction_bytes = 16;

constexpr std::array kind_names{"unlit", "headlit", "starlit", "nebula"};
static_assert(has_all_variants(Kind{kind_names.size() - 1}) && !has_all_variants(Kind{kind_names.size()}));

/// The kernels that have variants, each with the start of the mangled name of cuda::march<kind, style,
/// factor>.
std::vector<KernelProof> march_kernels() {
  std::vector<KernelProof> kernels;
  for (int kind = 0; has_all_variants(Kind{kind}); ++kind) {
    for (const Variant& variant : all_variants()) {
      kernels.push_back({Kind{kind}, variant,
                         fmt::format("_ZN9volrender4cuda5marchILNS_4KindE{}ELNS_5StyleE{}ELi{}E", kind,
                                     static_cast<int>(variant.style), variant.unroll)});
    }
  }
  return kernels;
}

struct Trip {
  int markers = 0;
  int fetches = 0;
};

/// The loop that the variants unroll has no inner loop, unlike the general step beside it. A star takes one
/// fetch from the scattering table, and a step of the march a fixed number from the volume.
Trip busiest_trip(const Listing& listing, Kind kind) {
  const Operation marker = has_star_loop(kind) ? Operation::table_fetch : Operation::volume_fetch;
  std::pair<bool, int> best_rank;
  Trip busiest;
  for (const Loop& loop : find_loops(listing)) {
    // The loop that shades sifted samples picks them by their bits, and is the same in every variant.
    if (count_in(listing, loop, Operation::bit_search) > 0) continue;
    const int markers = count_in(listing, loop, marker);
    const std::pair rank(loop.is_innermost, markers);
    if (markers == 0 || rank <= best_rank) continue;
    best_rank = rank;
    busiest = {markers, count_in(listing, loop, Operation::table_fetch) +
                            count_in(listing, loop, Operation::volume_fetch)};
  }
  return busiest;
}

CodeFacts facts_of(const KernelProof& kernel, std::span<const KernelProof> all, const Listings& listings) {
  const Listing& listing = listings.at(kernel.symbol);
  const Trip trip = busiest_trip(listing, kernel.kind);
  CodeFacts facts{static_cast<int>(listing.size()), trip.fetches};
  for (const KernelProof& other : all) {
    if (other.kind != kernel.kind) continue;
    const Listing& others = listings.at(other.symbol);
    if (&other < &kernel && !facts.same_as && others == listing) facts.same_as = other.variant;
    if (other.variant.style != Style::rolled || is_plain(kernel.variant.style)) continue;
    if (const int one = busiest_trip(others, other.kind).markers) facts.copies = trip.markers / one;
  }
  return facts;
}

Value label_or_missing(const std::optional<Variant>& variant) {
  return variant ? Value(label_of(*variant)) : Value();
}

Row proof_row(const KernelProof& proof) {
  const CodeFacts sass = proof.sass.value_or(CodeFacts());
  const auto if_sass = [&](int number) { return proof.sass ? Value(number) : Value(); };
  Row row = variant_entries(proof.variant, proof.variant);
  append(row, {{"ptx_copies", "PTX: copies", value_of(proof.ptx.copies)},
               {"ptx_fetches_per_trip", "fetches", proof.ptx.fetches_per_trip},
               {"ptx_instructions", "instructions", proof.ptx.instructions},
               {"same_ptx_as", proof.sass ? "" : "same PTX as", label_or_missing(proof.ptx.same_as)},
               {"sass_copies", "SASS: copies", value_of(sass.copies)},
               {"sass_fetches_per_trip", "fetches", if_sass(sass.fetches_per_trip)},
               {"sass_bytes", "bytes", if_sass(sass.instructions * sass_instruction_bytes)},
               {"same_sass_as", "same machine code as", label_or_missing(sass.same_as)}});
  return row;
}

}  // namespace

std::vector<KernelProof> prove_kernels(std::span<const KernelChoice> wanted,
                                       std::optional<int> architecture) {
  std::vector<KernelProof> kernels = march_kernels();
  std::erase_if(kernels, [&](const KernelProof& kernel) {
    return !wanted.empty() && std::ranges::none_of(wanted, [&](const KernelChoice& choice) {
      return choice.kind == kernel.kind && choice.variant == kernel.variant;
    });
  });
  const auto is_wanted = [&](const std::string& symbol) {
    return std::ranges::any_of(kernels, [&](const KernelProof& k) { return symbol.starts_with(k.symbol); });
  };
  const BuiltCode code = read_built_code(is_wanted, architecture);

  std::vector<KernelProof> proofs;
  for (const KernelProof& kernel : kernels) {
    const auto found = code.ptx.lower_bound(kernel.symbol);
    if (found == code.ptx.end() || !found->first.starts_with(kernel.symbol)) continue;
    proofs.push_back({kernel.kind, kernel.variant, found->first});
  }
  for (KernelProof& proof : proofs) {
    proof.ptx = facts_of(proof, proofs, code.ptx);
    if (code.sass.size() == code.ptx.size()) proof.sass = facts_of(proof, proofs, code.sass);
  }
  return proofs;
}

void report_proofs(Report& report, std::span<const KernelProof> proofs) {
  if (proofs.empty()) return;
  const bool one_kind = proofs.front().kind == proofs.back().kind;
  for (std::size_t i = 0; i < proofs.size(); ++i) {
    const Kind kind = proofs[i].kind;
    const std::string name = kind_names.at(static_cast<std::size_t>(kind));
    if (i == 0 || kind != proofs[i - 1].kind) {
      report.tables.push_back(
          {one_kind ? "code" : name + "_code",
           fmt::format("Built code of the {} kernels: one trip of the {} loop, and the whole size", name,
                       has_star_loop(kind) ? "star" : "march")});
    }
    report.tables.back().rows.push_back(proof_row(proofs[i]));
  }
  if (!proofs.front().sass) report.notes.emplace_back(why_no_sass);
}

}  // namespace volrender
