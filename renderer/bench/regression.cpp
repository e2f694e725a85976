#include "renderer/bench/regression.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "renderer/backend/variants.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

// A run's own interval misses what differs between runs: clocks, heat, memory placement and other programs.
constexpr double gpu_margin = 0.05;
constexpr double cpu_margin = 0.25;

const Timing* saved_timing(const SavedRun& saved, const Variant& variant) {
  const auto found = std::ranges::find_if(saved.results, [&](const SavedRun::Result& result) {
    return result.variant == name_of(variant.style) &&
           (!takes_factor(variant.style) || result.unroll == variant.unroll);
  });
  return found == saved.results.end() ? nullptr : &found->timing;
}

}  // namespace

void check_comparable(const SavedRun& saved, const Orbit& orbit, std::span<const Entrant> entrants) {
  const auto require = [&](std::string_view option, const std::string& was, const std::string& is) {
    if (was == is) return;
    throw Error(fmt::format("{}: that run had {} {} and this one has {}; give the same", saved.file.string(),
                            option, was, is));
  };
  require("--backend", saved.backend, orbit.backend_name());
  require("--size", text_of(saved.size), text_of(orbit.scene.size));
  require("--frames", text_of(saved.frames), text_of(orbit.views));
  if (std::ranges::none_of(entrants,
                           [&](const Entrant& e) { return saved_timing(saved, e.variant) != nullptr; })) {
    throw Error(fmt::format("{}: that run timed none of these variants; give the same --variant and --unroll",
                            saved.file.string()));
  }
}

bool report_changes(Report& report, const SavedRun& saved, std::span<const VariantResult> results) {
  const double margin = saved.backend == "cuda" ? gpu_margin : cpu_margin;
  Table table{.key = "changes", .title = "Against " + saved.file.string()};
  std::vector<std::string> regressions;
  for (const VariantResult& result : results) {
    const Timing* before = saved_timing(saved, result.entrant.variant);
    if (before == nullptr) continue;
    const Timing& now = result.timing;
    // Few rounds give an interval wide enough to hide any change, but noise only ever adds time.
    const bool always_slower = now.best_round_ms > (1.0 + margin) * (before->mean_ms + before->interval_ms);
    const bool slower = always_slower || is_slower(now, *before, margin);
    if (slower) regressions.push_back(label_of(result.entrant.variant));
    append(table.rows.emplace_back(variant_entries(result.entrant.variant, result.drawn_by)),
           {{"saved_mean_ms", "saved ms", before->mean_ms},
            {"mean_ms", "mean ms", now.mean_ms},
            {"change_percent", "% change", 100.0 * (now.mean_ms / before->mean_ms - 1.0)},
            {"verdict", "verdict",
             slower                            ? "slower"
             : is_slower(*before, now, margin) ? "faster"
                                               : "same"}});
  }
  report.tables.push_back(std::move(table));

  for (const auto& [key, was] : {std::pair("device", saved.device), std::pair("scene", saved.scene)}) {
    if (was.empty() || was == text_of(value_at(report.facts, key))) continue;
    report.notes.push_back(fmt::format("The saved run had another {}: {}.", key, was));
  }
  report.notes.push_back(
      regressions.empty()
          ? fmt::format("No variant is slower than in the saved run by over {:.0f}% and the noise.",
                        100.0 * margin)
          : fmt::format("Slower than in the saved run: {}.", fmt::join(regressions, ", ")));
  return regressions.empty();
}

}  // namespace volrender
