#include "renderer/bench/sweeps.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/tuning.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

constexpr int star_counts[] = {1, 2, 3, 4, 8, 16};
constexpr double size_scales[] = {0.25, 0.5, 1.0, 2.0};

Row sweep_row(std::string_view heading, const Value& at, const std::string& label, const Variant& variant,
              const Timing& timing) {
  Row row{{"at", heading, at}};
  append(row, variant_entries(variant, variant));
  row[1].value = label;
  append(row, timing_entries(timing));
  return row;
}

/// The fastest variant, with `rolled` to compare it with; for the star sweep also its style's other factors.
std::vector<Entrant> followed(std::span<const VariantResult> results, bool every_factor) {
  const Variant best = fastest_of(results).entrant.variant;
  std::vector<Entrant> entrants;
  for (const VariantResult& result : results) {
    const Variant& variant = result.entrant.variant;
    const bool compared =
        every_factor && (variant.style == Style::compiler || variant.style == Style::baseline ||
                         variant.style == (takes_factor(best.style) ? best.style : Style::pragma));
    if (variant == best || variant.style == Style::rolled || compared) entrants.push_back(result.entrant);
  }
  return entrants;
}

void add_point(Table& table, std::string_view heading, const Value& at, const Orbit& orbit,
               std::span<const Entrant> entrants, double seconds) {
  const std::vector<Timing> timings = orbit.race(options_of(entrants), seconds);
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    const Variant& variant = entrants[i].variant;
    table.rows.push_back(sweep_row(heading, at, label_of(variant), variant, timings[i]));
  }
}

/// The race of all variants has these times already. Each style starts from `rolled`, as its factor 1.
Table sweep_unroll(std::span<const VariantResult> results) {
  Table table{.key = "unroll_sweep", .title = "Unroll factor"};
  const VariantResult* rolled = find_style(results, Style::rolled);
  for (const VariantResult& result : results) {
    const Variant& variant = result.entrant.variant;
    if (!takes_factor(variant.style)) continue;
    const std::string style(name_of(variant.style));
    if (rolled != nullptr && find_style(results, variant.style) == &result) {
      table.rows.push_back(sweep_row("factor", 1, style, rolled->entrant.variant, rolled->timing));
    }
    table.rows.push_back(sweep_row("factor", variant.unroll, style, variant, result.timing));
  }
  return table;
}

/// The scene's own stars come first, then those of the standard rig.
Table sweep_stars(Orbit orbit, std::span<const VariantResult> results, double seconds) {
  Table table{.key = "stars_sweep", .title = "Star count"};
  if (orbit.scene.mode != Mode::composite && orbit.scene.mode != Mode::nebula) return table;
  if (orbit.scene.lighting == Lighting::traced) return table;
  std::vector<Star> stars = star_rig(*orbit.volume, orbit.scene.camera, std::ranges::max(star_counts));
  std::copy_n(orbit.scene.stars.begin(), std::min(stars.size(), orbit.scene.stars.size()), stars.begin());
  orbit.scene.lighting = Lighting::stars;
  for (const int count : star_counts) {
    orbit.scene.stars.assign(stars.begin(), stars.begin() + count);
    add_point(table, "stars", count, orbit, followed(results, true), seconds / std::size(star_counts));
  }
  return table;
}

Table sweep_block(const Orbit& orbit, std::span<const VariantResult> results, double seconds) {
  Table table{.key = "block_sweep", .title = "Block shape"};
  if (!orbit.on_gpu()) return table;
  std::vector<Entrant> entrants;
  for (const glm::ivec2& block : block_shapes) {
    for (Entrant entrant : followed(results, false)) {
      entrant.options.block = block;
      entrants.push_back(entrant);
    }
  }
  const std::vector<Timing> timings = orbit.race(options_of(entrants), seconds);
  for (std::size_t i = 0; i < entrants.size(); ++i) {
    const Entrant& entrant = entrants[i];
    table.rows.push_back(sweep_row("block", value_of(entrant.options.block), label_of(entrant.variant),
                                   entrant.variant, timings[i]));
  }
  return table;
}

Table sweep_size(Orbit orbit, std::span<const VariantResult> results, double seconds) {
  Table table{.key = "size_sweep", .title = "Picture size"};
  const glm::ivec2 size = orbit.scene.size;
  for (const double scale : size_scales) {
    orbit.scene.size = scaled(size, scale);
    add_point(table, "size", orbit.scene.size, orbit, followed(results, false),
              seconds / std::size(size_scales));
  }
  return table;
}

}  // namespace

void report_sweep(Report& report, Sweep sweep, const Orbit& orbit, std::span<const VariantResult> results,
                  double seconds) {
  const auto add = [&](Table table, std::string_view need) {
    table.chart = Chart::lines;
    if (table.rows.empty()) {
      report.notes.push_back(fmt::format("{} was not swept: that needs {}.", table.title, need));
    } else {
      report.tables.push_back(std::move(table));
    }
  };
  switch (sweep) {
    case Sweep::unroll:
      return add(sweep_unroll(results), "a variant with a factor");
    case Sweep::stars:
      return add(sweep_stars(orbit, results, seconds), "composite or nebula mode, not traced");
    case Sweep::block:
      return add(sweep_block(orbit, results, seconds), "the CUDA back end");
    case Sweep::size:
      return add(sweep_size(orbit, results, seconds), "a picture");
  }
}

}  // namespace volrender
