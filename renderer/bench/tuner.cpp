#include "renderer/bench/tuner.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/comparison.hpp"

namespace volrender {
namespace {

constexpr std::size_t finalist_count = 3;
constexpr std::size_t shown_count = 8;

struct Lap {
  DrawOptions options;
  Timing timing;

  bool is_default() const { return options.variant.style == Style::automatic && !options.block; }
};

std::vector<Lap> fastest_first(const Orbit& orbit, std::span<const DrawOptions> entrants, double seconds) {
  std::vector<Lap> laps;
  for (const Timing& timing : orbit.race(entrants, seconds)) laps.push_back({entrants[laps.size()], timing});
  std::ranges::sort(laps, {}, [](const Lap& lap) { return lap.timing.mean_ms; });
  return laps;
}

std::vector<DrawOptions> named_variants(const Scene& scene) {
  std::vector<DrawOptions> entrants;
  for (const Variant& variant : variants_for(scene)) {
    if (is_tuned(variant.style) && variant.style != Style::automatic) entrants.push_back({variant});
  }
  if (entrants.empty()) entrants.emplace_back();
  return entrants;
}

std::string description_of(const DrawOptions& options) {
  const std::string label = label_of(options.variant);
  return options.block ? fmt::format("{} in {}", label, text_of(*options.block)) : label;
}

}  // namespace

void tune(Report& report, const Orbit& orbit, Tuning& tuning, double seconds) {
  const std::vector<DrawOptions> entrants = named_variants(orbit.scene);
  Orbit track = orbit;
  track.scene.size = orbit.affordable_size(entrants, orbit.on_gpu() ? 2.0 * seconds : seconds / 2.0);
  std::vector<Lap> heats = fastest_first(track, entrants, seconds / 2.0);
  heats.resize(std::min(heats.size(), finalist_count));

  std::vector<DrawOptions> finalists(1);
  for (const Lap& heat : heats) {
    if (!orbit.on_gpu()) {
      if (!heat.is_default()) finalists.push_back(heat.options);
      continue;
    }
    for (const glm::ivec2& block : block_shapes) {
      finalists.push_back({.variant = heat.options.variant, .block = block});
    }
  }
  const std::vector<Lap> laps = fastest_first(track, finalists, seconds / 2.0);
  const Lap& untuned = *std::ranges::find_if(laps, &Lap::is_default);
  // A win by luck must not displace the default.
  const Lap& chosen = is_slower(untuned.timing, laps.front().timing) ? laps.front() : untuned;
  tuning.remember(orbit.scene, {chosen.options.variant, chosen.options.block});

  Table table{
      .key = "tuning", .title = fmt::format("Tuning at {}", text_of(track.scene.size)), .chart = Chart::bars};
  for (const Lap& lap : laps) {
    if (table.rows.size() >= shown_count && !lap.is_default()) continue;
    Row& row = table.rows.emplace_back(variant_entries(lap.options.variant, lap.options.variant));
    row.front().value = lap.is_default() ? "untuned auto" : description_of(lap.options);
    append(row, {{"block", "", value_of(lap.options.block)}, {"chosen", "", &lap == &chosen}});
    append(row, timing_entries(lap.timing));
    append(row, {{"standing", "standing", standing(lap.timing, laps.front().timing)}});
  }
  report.tables.push_back(std::move(table));

  const std::string outcome =
      chosen.is_default()
          ? "stays as it is, for nothing is measurably faster"
          : fmt::format("is now {}, {:.2f} times as fast as untuned", description_of(chosen.options),
                        untuned.timing.mean_ms / chosen.timing.mean_ms);
  report.notes.push_back(fmt::format("For scenes of this kind ({}), auto {}. Kept in {}",
                                     tuning_key(orbit.scene), outcome, tuning.file().string()));
}

}  // namespace volrender
