#pragma once

#include "renderer/bench/orbit.hpp"
#include "renderer/bench/report.hpp"
#include "renderer/bench/tuning.hpp"

namespace volrender {

/// Races the variants, then the best few in every block shape against the untuned default. Has `tuning`
/// remember the winner, and adds the final race to the report.
void tune(Report& report, const Orbit& orbit, Tuning& tuning, double seconds);

}  // namespace volrender
