#pragma once

#include <optional>
#include <span>
#include <vector>

#include "renderer/bench/orbit.hpp"
#include "renderer/bench/report.hpp"

namespace volrender {

/// A variant to time.
struct Entrant {
  Variant variant;
  DrawOptions options;  ///< For `auto`, what tuning chose
};

struct VariantResult {
  Entrant entrant;
  Variant drawn_by;  ///< What `auto` stands for
  Timing timing;
  Work work;
  std::optional<KernelInfo> kernel;
  /// The largest difference in any channel of the first view, of 255. Unset if the other was not timed.
  std::optional<int> difference_from_baseline;
  std::optional<int> difference_from_rolled;
};

std::vector<DrawOptions> options_of(std::span<const Entrant> entrants);

/// Times the entrants, counts their work and compares their pictures.
std::vector<VariantResult> compare_variants(const Orbit& orbit, std::span<const Entrant> entrants,
                                            double seconds, bool stop_when_steady);

/// Null if there is none.
const VariantResult* find_style(std::span<const VariantResult> results, Style style);

/// The fastest variant that can be asked for by name, or `auto` where it has no rival but the baseline.
const VariantResult& fastest_of(std::span<const VariantResult> results);

/// `label`, `variant` and `unroll`. For `auto`, the factor is that of the variant it stands for.
Row variant_entries(const Variant& variant, const Variant& drawn_by);

/// Adds the table of results, with what the GPU says of each, and the recommendation.
void report_variants(Report& report, const Scene& scene, std::span<const VariantResult> results);

/// After a race at a small size, which gains little from skipping and hides what the inner loop costs, races
/// the fastest, `rolled` and `auto` at the largest size up to `orbit`'s that `seconds` allow. If that is well
/// above `small_size`, it adds their table, and they decide the recommendation.
void report_final(Report& report, Orbit orbit, std::span<const VariantResult> results,
                  const glm::ivec2& small_size, double seconds);

/// Which variant to use, by how much, and whether `auto` already does as well.
std::string recommend(std::span<const VariantResult> results);

}  // namespace volrender
