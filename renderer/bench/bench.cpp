#include "renderer/bench/bench.hpp"
#include "renderer/backend/kernel_choice.hpp"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/comparison.hpp"
#include "renderer/bench/proof.hpp"
#include "renderer/bench/publisher.hpp"
#include "renderer/bench/regression.hpp"
#include "renderer/bench/tuner.hpp"
#include "renderer/volume/error.hpp"
#if VOLRENDER_HAS_CUDA
#include "renderer/bench/gpu.hpp"
#endif

namespace volrender {
namespace {

// With loading, counting and proof, both races take less than a minute even if the machine slows to half.
constexpr double most_race_seconds = 13.0;
constexpr double final_seconds = 12.0;
constexpr double sweep_seconds = 5.0;
constexpr double tuning_seconds = 6.0;

std::vector<Entrant> choose_entrants(const Scene& scene, const BenchOptions& options, const Tuning& tuning) {
  std::vector<Entrant> entrants;
  // The renderer explains a style that the scene lacks.
  for (const Variant& variant : options.style ? all_variants() : variants_for(scene)) {
    if (options.style && variant.style != options.style) continue;
    if (options.unroll && takes_factor(variant.style) && variant.unroll != options.unroll) continue;
    entrants.push_back({variant, tuning.apply(scene, {.variant = variant, .block = options.block})});
  }
  if (entrants.empty()) throw Error("no variant has that unroll factor; see --list-variants");
  return entrants;
}

Row facts_of(const Orbit& orbit) {
  const DeviceInfo& device = orbit.renderer.device();
  const glm::ivec3& dims = orbit.volume->dims;
  Row facts{{"backend", "Back end", orbit.backend_name()},
            {"device", "Device", device.name},
            {"driver", "Driver", device.driver}};
  append(facts, build_facts());
  append(facts, {{"scene", "Scene",
                  fmt::format("{}, {}x{}x{}, {}, step {}", orbit.scene.volume.filename().string(), dims.x,
                              dims.y, dims.z, tuning_key(orbit.scene), orbit.scene.step)},
                 {"size", "Size", orbit.scene.size},
                 {"frames", "Views", orbit.views}});
  return facts;
}

bool time_variants(Report& report, Orbit& orbit, const BenchOptions& options, const Tuning& tuning,
                   const std::optional<SavedRun>& saved, std::ostream& log) {
  const std::vector<Entrant> entrants = choose_entrants(orbit.scene, options, tuning);
  const glm::ivec2 scene_size = orbit.scene.size;
  if (!options.size_given && saved) {
    orbit.scene.size = saved->size;
  } else if (!options.size_given && !options.style) {
    orbit.scene.size =
        orbit.affordable_size(options_of(entrants), options.seconds.value_or(most_race_seconds));
  }
  if (orbit.scene.size != scene_size) {
    report.notes.push_back(fmt::format(
        "The scene's size is {0}; --size {0} times it at that. Small pictures gain less from skipping.",
        text_of(scene_size)));
  }
  if (saved) check_comparable(*saved, orbit, entrants);
  report.facts = facts_of(orbit);

  const double seconds_each = orbit.on_gpu() ? 0.6 : 4.0;
  const double seconds = std::min(most_race_seconds, seconds_each * static_cast<double>(entrants.size()));
  log << fmt::format("Timing {} variant{} at {} on {}\n", entrants.size(), entrants.size() == 1 ? "" : "s",
                     text_of(orbit.scene.size), orbit.renderer.device().name);
  const std::vector<VariantResult> results =
      compare_variants(orbit, entrants, options.seconds.value_or(seconds), !options.seconds);
  report_variants(report, orbit.scene, results);
#if VOLRENDER_HAS_CUDA
  if (results.size() > 1 && results.front().kernel) {
    std::vector<KernelChoice> kernels;
    for (const VariantResult& result : results) kernels.push_back({kind_of(orbit.scene), result.drawn_by});
    report_proofs(report, prove_kernels(kernels, gpu_architecture()));
  }
#endif
  if (orbit.scene.size != scene_size && !saved) {
    Orbit whole = orbit;
    whole.scene.size = scene_size;
    report_final(report, whole, results, orbit.scene.size, options.seconds.value_or(final_seconds));
  }

  for (const Sweep sweep : {Sweep::unroll, Sweep::stars, Sweep::block, Sweep::size}) {
    if (std::ranges::count(options.sweeps, sweep) == 0) continue;
    report_sweep(report, sweep, orbit, results, options.seconds.value_or(sweep_seconds));
  }
  return !saved || report_changes(report, *saved, results);
}

}  // namespace

bool run_bench(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Scene& scene,
               const BenchOptions& options, std::ostream& out, std::ostream& log) {
  Publisher publisher(options.json, options.csv, options.report);
  std::optional<SavedRun> saved;
  if (!options.against.empty()) saved = read_saved_run(options.against);

  Orbit orbit{renderer, volume, scene, options.frames};
  Report report{.title = "volrender benchmark", .facts = facts_of(orbit)};
  Tuning tuning(renderer.device());
  if (options.tune) {
    log << fmt::format("Tuning for {} on {}\n", tuning_key(scene), renderer.device().name);
    tune(report, orbit, tuning, options.seconds.value_or(tuning_seconds));
  }
  const bool only_tunes = options.tune && !options.bench && options.sweeps.empty() && !saved;
  const bool kept_pace = only_tunes || time_variants(report, orbit, options, tuning, saved, log);
  publisher.publish(report, out);
  return kept_pace;
}

void show_kernel_code(const BenchOptions& options, std::ostream& out) {
  Publisher publisher(options.json, options.csv, options.report);
  Report report{.title = "volrender's kernels", .facts = build_facts()};
  report_proofs(report, prove_kernels());
  if (report.tables.empty()) throw Error("this build has no PTX; build it with a CUDA Toolkit");
  publisher.publish(report, out);
}

}  // namespace volrender
