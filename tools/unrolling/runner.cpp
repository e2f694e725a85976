#include "tools/unrolling/runner.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include "renderer/bench/gpu.hpp"
#include "renderer/bench/loops.hpp"
#include "tools/unrolling/experiment.hpp"

namespace volrender::loops {
namespace {

constexpr int poison = -1;  // No kernel's result
constexpr std::size_t checked_outputs = 2000;
constexpr double seconds_per_trial = 0.5;

/// A trial's data on the GPU.
class Rig {
 public:
  explicit Rig(const Trial& trial)
      : trial_(trial),
        job_(trial.job),
        output_count_(std::size_t{1} * trial.blocks * trial.outputs_per_block),
        output_(allocate_on_gpu(output_count_ * sizeof(int))) {
    std::vector<int> input(trial.input_count);
    for (int i = 0; i < trial.input_count; ++i) input[i] = noise(i);
    input_ = copy_to_gpu(std::as_bytes(std::span(input)));
    job_.input = static_cast<const int*>(input_.get());
    job_.output = static_cast<int*>(output_.get());
    if (!trial.texels) return;
    const Texels texels = trial.texels();
    const cudaExtent extent{static_cast<std::size_t>(texels.width),
                            static_cast<std::size_t>(texels.height == 1 ? 0 : texels.height), 0};
    job_.texture = texture_.emplace(texels.format, extent, texels.bytes, cudaFilterModePoint).object();
  }

  double run(const Form& form, int count, int blocks) const {
    Job job = job_;
    job.count = count;
    return time_kernel(reinterpret_cast<const void*>(form.kernel), blocks, block_threads, &job);
  }

  /// Every output must be written, and a spread of them must equal the CPU's.
  bool is_right(const Form& form, int count, int blocks) const {
    std::vector<int> output(std::size_t{1} * blocks * trial_.outputs_per_block);
    const std::size_t bytes = output.size() * sizeof(int);
    check_cuda(cudaMemset(output_.get(), poison, bytes), "clear the output");
    run(form, count, blocks);
    check_cuda(cudaMemcpy(output.data(), output_.get(), bytes, cudaMemcpyDeviceToHost), "read the output");
    // An odd stride reaches every lane.
    for (std::size_t i = 0; i < output.size(); i += output.size() / checked_outputs | 1) {
      if (output[i] != trial_.expected(static_cast<int>(i), count)) return false;
    }
    return std::ranges::count(output, poison) == 0;
  }

  bool is_always_right(const Form& form) const {
    for (int count = 0; count <= trial_.most_checked_count; ++count) {
      if (!is_right(form, count, 1)) return false;
    }
    return is_right(form, job_.count, trial_.blocks);
  }

 private:
  const Trial& trial_;
  Job job_;
  std::size_t output_count_;
  GpuMemory output_;
  GpuMemory input_{nullptr, cudaFree};
  std::optional<GpuTexture> texture_;
};

/// "no", "x4", or "fully" where no loop is left.
Value unrolling_in(const Listings& listings, const Form& form) {
  const auto found = listings.find(form.symbol);
  if (found == listings.end()) return {};
  const int markers = most_per_trip(found->second, form.marker);
  if (markers == 0) return "fully";
  const int copies = markers / form.markers_per_trip;
  return copies <= 1 ? "no" : fmt::format("x{}", copies);
}

Value same_code_as(const Listings& listings, const Trial& trial, const Form& form) {
  if (!listings.contains(form.symbol)) return {};
  const Form& first = *std::ranges::find(trial.forms, listings.at(form.symbol),
                                         [&](const Form& other) { return listings.at(other.symbol); });
  return &first == &form ? Value() : first.label;
}

std::vector<Row> describe(const Trial& trial, const BuiltCode& code) {
  std::vector<Row> rows;
  for (const Form& form : trial.forms) {
    rows.push_back({{"label", "form", trial.name.empty() ? form.label : trial.name + ": " + form.label},
                    {"ptx_unrolled", "PTX unrolled", unrolling_in(code.ptx, form)},
                    {"sass_unrolled", "SASS unrolled", unrolling_in(code.sass, form)},
                    {"same_sass_as", "same SASS as", same_code_as(code.sass, trial, form)}});
  }
  return rows;
}

/// Returns how many forms gave a wrong result.
int check_and_time(const Trial& trial, std::vector<Row>& rows) {
  const Rig rig(trial);
  std::vector<Contender> contenders;
  int wrong = 0;
  for (const Form& form : trial.forms) {
    const bool right = rig.is_always_right(form);
    wrong += right ? 0 : 1;
    rows[contenders.size()].push_back({"right", "right", right});
    contenders.emplace_back([&] { return std::vector{rig.run(form, trial.job.count, trial.blocks)}; });
  }
  const std::vector<Timing> timings = measure(contenders, {seconds_per_trial, seconds_per_trial / 10.0});
  const Timing fastest = std::ranges::min(timings, {}, &Timing::mean_ms);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double mean_ms = timings[i].mean_ms;
    append(rows[i], timing_entries(timings[i]));
    append(rows[i], {{"speedup_over_rolled", "x rolled", timings.front().mean_ms / mean_ms},
                     {"gigafetches_per_second", "Gfetches/s",
                      trial.fetches > 0.0 ? trial.fetches / mean_ms / 1e6 : Value()},
                     {"standing", "standing", standing(timings[i], fastest)}});
  }
  return wrong;
}

Row gpu_facts() {
  cudaDeviceProp properties{};
  int driver = 0;
  check_cuda(cudaGetDeviceProperties(&properties, 0), "describe the GPU");
  check_cuda(cudaDriverGetVersion(&driver), "describe the driver");
  return {{"device", "Device", properties.name},
          {"driver", "Driver", fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10)}};
}

}  // namespace

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

Outcome run_experiments(bool use_gpu) {
  const std::vector experiments{star_loop(),   fetch_loop(),   block_minimum(),
                                hit_or_miss(), counted_loop(), warp_sort()};
  const auto has_c_name = [](const std::string& symbol) { return !symbol.starts_with("_Z"); };
  const BuiltCode code =
      read_built_code(has_c_name, use_gpu ? std::optional(gpu_architecture()) : std::nullopt);

  Outcome outcome{{.title = "Six loops, unrolled and not", .facts = use_gpu ? gpu_facts() : Row()}};
  Report& report = outcome.report;
  append(report.facts, build_facts());
  for (const Experiment& experiment : experiments) {
    Table table{experiment.key, experiment.title, {}, use_gpu ? Chart::bars : Chart::none, {"mean_ms"}};
    for (const Trial& trial : experiment.trials) {
      std::vector<Row> rows = describe(trial, code);
      if (use_gpu) outcome.wrong_forms += check_and_time(trial, rows);
      table.rows.insert(table.rows.end(), rows.begin(), rows.end());
    }
    report.tables.push_back(std::move(table));
  }
  if (code.sass.empty()) report.notes.emplace_back(why_no_sass);
  if (!use_gpu) {
    report.notes.emplace_back("There is no CUDA GPU, so nothing was checked or timed.");
  } else if (outcome.wrong_forms == 0) {
    report.notes.emplace_back("Every form gave the CPU's result.");
  } else {
    report.notes.push_back(fmt::format("{} forms gave a wrong result.", outcome.wrong_forms));
  }
  return outcome;
}

}  // namespace volrender::loops
