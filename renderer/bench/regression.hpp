#pragma once

#include <span>

#include "renderer/bench/comparison.hpp"
#include "renderer/bench/saved_run.hpp"

namespace volrender {

/// Throws an Error if the saved run drew other frames than these entrants would.
void check_comparable(const SavedRun& saved, const Orbit& orbit, std::span<const Entrant> entrants);

/// Adds a table of the variants that both runs timed. Returns false if one has slowed beyond the noise.
bool report_changes(Report& report, const SavedRun& saved, std::span<const VariantResult> results);

}  // namespace volrender
