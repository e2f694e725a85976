#pragma once

#include <span>

#include "renderer/bench/comparison.hpp"

namespace volrender {

/// What a sweep varies.
enum class Sweep { unroll, stars, block, size };

/// Adds the sweep's table, or a note on why the scene or back end has no such sweep. `results` are those of
/// the unvaried scene, and decide which variants are followed.
void report_sweep(Report& report, Sweep sweep, const Orbit& orbit, std::span<const VariantResult> results,
                  double seconds);

}  // namespace volrender
