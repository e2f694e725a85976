#include "renderer/bench/comparison.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/texture_limit.hpp"
#include "renderer/bench/tuning.hpp"

namespace volrender {
namespace {

using Pixels = std::vector<std::uint8_t>;

std::optional<int> largest_difference(const Pixels& picture, const Pixels& reference) {
  if (reference.empty()) return std::nullopt;
  int largest = 0;
  for (std::size_t i = 0; i < picture.size(); ++i) {
    largest = std::max(largest, std::abs(picture[i] - reference[i]));
  }
  return largest;
}

Pixels picture_of(const Orbit& orbit, std::span<const Entrant> entrants, Style style) {
  const auto found = std::ranges::find(entrants, Variant{style}, &Entrant::variant);
  if (found == entrants.end()) return {};
  orbit.draw(found->options);
  return orbit.last_picture();
}

std::optional<double> speedup(const VariantResult& result, const VariantResult* other) {
  if (other == nullptr) return std::nullopt;
  return other->timing.mean_ms / result.timing.mean_ms;
}

double percent_of(const TextureLimit& limit, const VariantResult& result) {
  const Work& work = result.work;
  const double least_seconds = (work.fetches - work.table_fetches) / limit.volume_fetches_per_second +
                               work.table_fetches / limit.table_fetches_per_second;
  return 100.0 * least_seconds / (result.timing.mean_ms / 1000.0);
}

std::string why_unrolling_matters(double percent_of_limit) {
  return fmt::format(
      "The fastest variant uses {:.0f}% of the texture limit, so {}.", percent_of_limit,
      percent_of_limit >= 75.0
          ? "the texture units set its pace, and unrolling cannot gain much"
          : "its time goes to arithmetic and to waiting for fetches. Unrolling saves the loop's own "
            "instructions, and lets several fetches be under way at once");
}

Row work_entries(const VariantResult& result, const std::optional<TextureLimit>& limit) {
  const Work& work = result.work;
  const double seconds = result.timing.mean_ms / 1000.0;
  return {{"samples_per_frame", "", work.samples},
          {"fetches_per_frame", "", work.fetches},
          {"gigasamples_per_second", "Gsamples/s", work.samples / seconds / 1e9},
          {"gigafetches_per_second", "Gfetches/s", work.fetches / seconds / 1e9},
          {"texture_limit_percent", "% of limit", limit ? Value(percent_of(*limit, result)) : Value()}};
}

Row kernel_entries(const std::optional<KernelInfo>& kernel) {
  return {{"registers", "registers", kernel ? Value(kernel->registers) : Value()},
          {"local_bytes", "local bytes", kernel ? Value(kernel->local_bytes) : Value()},
          {"occupancy_percent", "% occupancy", kernel ? Value(100.0 * kernel->occupancy) : Value()}};
}

Row result_row(const VariantResult& result, std::span<const VariantResult> all,
               const std::optional<TextureLimit>& limit) {
  Row row = variant_entries(result.entrant.variant, result.drawn_by);
  append(row, {{"drawn_by", "", label_of(result.drawn_by)},
               {"block", "", value_of(result.entrant.options.block)}});
  append(row, timing_entries(result.timing));
  append(row, {{"worst_view_ms", "worst view", result.timing.worst_view_ms},
               {"speedup_over_rolled", "x rolled", value_of(speedup(result, find_style(all, Style::rolled)))},
               {"speedup_over_baseline", "x baseline",
                value_of(speedup(result, find_style(all, Style::baseline)))},
               {"standing", "standing",
                all.size() > 1 ? Value(standing(result.timing, fastest_of(all).timing)) : Value()}});
  append(row, work_entries(result, limit));
  append(row, kernel_entries(result.kernel));
  append(row, {{"max_pixel_difference", "pixel difference", value_of(result.difference_from_baseline)},
               {"max_pixel_difference_from_rolled", "", value_of(result.difference_from_rolled)}});
  return row;
}

std::string gain_over_rolled(const VariantResult& best, const VariantResult& rolled) {
  if (!is_slower(rolled.timing, best.timing)) return " Unrolling gains nothing measurable here.";
  return fmt::format(" It is {:.2f} times as fast as rolled.", *speedup(best, &rolled));
}

std::string ties_of(const VariantResult& best, std::span<const VariantResult> results) {
  std::vector<std::string> ties;
  for (const VariantResult& result : results) {
    const Variant& variant = result.entrant.variant;
    if (&result == &best || variant.style == Style::automatic) continue;
    if (!is_slower(result.timing, best.timing)) ties.push_back(label_of(variant));
  }
  if (ties.empty()) return "";
  if (ties.size() > 8) return fmt::format(" It ties with {} others.", ties.size());
  return fmt::format(" It ties with {}.", fmt::join(ties, ", "));
}

}  // namespace

std::vector<DrawOptions> options_of(std::span<const Entrant> entrants) {
  std::vector<DrawOptions> options(entrants.size());
  std::ranges::transform(entrants, options.begin(), &Entrant::options);
  return options;
}

std::vector<VariantResult> compare_variants(const Orbit& orbit, std::span<const Entrant> entrants,
                                            double seconds, bool stop_when_steady) {
  const std::vector<Timing> timings = orbit.race(options_of(entrants), seconds, stop_when_steady);
  const Pixels baseline = picture_of(orbit, entrants, Style::baseline);
  const Pixels rolled = picture_of(orbit, entrants, Style::rolled);
  std::vector<VariantResult> results;
  for (const Entrant& entrant : entrants) {
    VariantResult result{.entrant = entrant, .timing = timings[results.size()]};
    result.drawn_by = orbit.draw(entrant.options).variant;
    result.kernel = orbit.renderer.last_kernel();
    const Pixels picture = orbit.last_picture();
    result.difference_from_baseline = largest_difference(picture, baseline);
    result.difference_from_rolled = largest_difference(picture, rolled);
    result.work = orbit.count_work(entrant.options);
    results.push_back(result);
  }
  return results;
}

const VariantResult* find_style(std::span<const VariantResult> results, Style style) {
  const auto found =
      std::ranges::find(results, style, [](const VariantResult& r) { return r.entrant.variant.style; });
  return found == results.end() ? nullptr : &*found;
}

const VariantResult& fastest_of(std::span<const VariantResult> results) {
  const bool has_rivals = find_style(results, Style::rolled) != nullptr;
  return *std::ranges::min_element(results, {}, [&](const VariantResult& result) {
    return std::pair(has_rivals && result.entrant.variant.style == Style::automatic, result.timing.mean_ms);
  });
}

Row variant_entries(const Variant& variant, const Variant& drawn_by) {
  return {{"label", "variant", label_of(variant)},
          {"variant", "", std::string(name_of(variant.style))},
          {"unroll", "", drawn_by.unroll}};
}

void report_variants(Report& report, const Scene& scene, std::span<const VariantResult> results) {
  std::optional<TextureLimit> limit;
#if VOLRENDER_HAS_CUDA
  if (results.front().kernel) {
    limit = measure_texture_limit();
    append(report.facts,
           {{"texture_limit", "Texture limit",
             fmt::format("{:.0f} Gfetches/s in 3D, {:.0f} in 2D", limit->volume_fetches_per_second / 1e9,
                         limit->table_fetches_per_second / 1e9)}});
  }
#endif
  Table table{.key = "results", .title = "Variants", .chart = Chart::bars, .folds = {"samples_per_frame"}};
  for (const VariantResult& result : results) table.rows.push_back(result_row(result, results, limit));
  report.tables.push_back(std::move(table));
  report.recommendation = recommend(results);

  if (limit && find_style(results, Style::rolled) != nullptr) {
    report.notes.push_back(why_unrolling_matters(percent_of(*limit, fastest_of(results))));
  }
  if (find_style(results, Style::baseline) != nullptr) {
    report.notes.emplace_back("Pixel difference: the largest from baseline in the first view, of 255.");
  }
  const auto exceeds_stars = [&](const VariantResult& result) {
    return std::cmp_greater(result.drawn_by.unroll, scene.stars.size());
  };
  if (scene.lighting == Lighting::stars && std::ranges::any_of(results, exceeds_stars)) {
    report.notes.push_back(
        fmt::format("Factors above the star count, {}, run only their remainder loop.", scene.stars.size()));
  }
}

void report_final(Report& report, Orbit orbit, std::span<const VariantResult> results,
                  const glm::ivec2& small_size, double seconds) {
  std::vector<VariantResult> finalists;
  std::vector<DrawOptions> options;
  for (const VariantResult& result : results) {
    const Style style = result.entrant.variant.style;
    if (style != Style::automatic && style != Style::rolled && &result != &fastest_of(results)) continue;
    finalists.push_back(result);
    options.push_back(result.entrant.options);
  }
  orbit.scene.size = orbit.affordable_size(options, seconds);
  if (2 * orbit.scene.size.x < 3 * small_size.x) return;
  const std::vector<Timing> timings = orbit.race(options, seconds);
  for (std::size_t i = 0; i < timings.size(); ++i) finalists[i].timing = timings[i];

  const std::string size = text_of(orbit.scene.size);
  Table table{.key = "final", .title = "The leaders at " + size, .chart = Chart::bars};
  for (const VariantResult& finalist : finalists) {
    Row& row = table.rows.emplace_back(variant_entries(finalist.entrant.variant, finalist.drawn_by));
    append(row, {{"at", "", orbit.scene.size}});
    append(row, timing_entries(finalist.timing));
    append(row, {{"standing", "standing", standing(finalist.timing, fastest_of(finalists).timing)}});
  }
  report.tables.push_back(std::move(table));
  if (finalists.size() > 1)
    report.recommendation = fmt::format("From the race at {}. {}", size, recommend(finalists));
}

std::string recommend(std::span<const VariantResult> results) {
  if (results.size() < 2) return "";
  const VariantResult& best = fastest_of(results);
  const Variant& variant = best.entrant.variant;
  std::string text =
      fmt::format("Fastest: {}, at {} ms a frame.", label_of(variant), text_of(best.timing.mean_ms));
  text += ties_of(best, results);
  if (const auto* rolled = find_style(results, Style::rolled)) text += gain_over_rolled(best, *rolled);
  if (const auto gain = speedup(best, find_style(results, Style::baseline)); gain > 1.0) {
    text += fmt::format(" It is {:.1f} times as fast as baseline.", *gain);
  }

  const VariantResult* automatic = find_style(results, Style::automatic);
  if (automatic != nullptr &&
      (automatic->drawn_by == variant || !is_slower(automatic->timing, best.timing))) {
    return text +
           fmt::format(" Keep the default, auto: it is {} here, and as fast.", label_of(automatic->drawn_by));
  }
  text += fmt::format(" Use --variant {}", name_of(variant.style));
  if (takes_factor(variant.style)) text += fmt::format(" --unroll {}", variant.unroll);
  if (automatic == nullptr || !is_tuned(variant.style)) return text + ".";
  return text + fmt::format(", or run --tune once: auto is {} here, and {}.", label_of(automatic->drawn_by),
                            standing(automatic->timing, best.timing));
}

}  // namespace volrender
