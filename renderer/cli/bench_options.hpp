#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "renderer/bench/bench.hpp"

namespace volrender {

/// Adds the options that only benchmarks have. The caller fills in `style`, `unroll`, `size_given` and
/// `json`.
inline void add_bench_options(CLI::App& app, BenchOptions& options) {
  app.option_defaults()->group("Benchmarks");
  app.add_flag("--bench", options.bench, "Time the variants while the camera orbits, and recommend one");
  app.add_option("--frames", options.frames, "Views around the orbit (default 8)")
      ->type_name("N")
      ->check(CLI::Range(1, 3600).description(""));
  app.add_option("--seconds", options.seconds, "Time to spend measuring (default: until steady)")
      ->type_name("S")
      ->check(CLI::Range(0.0, 86400.0).description(""));
  app.add_flag("--csv", options.csv, "Print the benchmark as CSV")->excludes(app.get_option("--json"));

  static const std::map<std::string, std::vector<Sweep>> sweeps{
      {"unroll", {Sweep::unroll}},
      {"stars", {Sweep::stars}},
      {"block", {Sweep::block}},
      {"size", {Sweep::size}},
      {"all", {Sweep::unroll, Sweep::stars, Sweep::block, Sweep::size}}};
  app.add_option_function<std::vector<std::string>>(
         "--sweep",
         [&options](const std::vector<std::string>& names) {
           for (const std::string& name : names) {
             for (const Sweep sweep : sweeps.at(name)) options.sweeps.push_back(sweep);
           }
         },
         "Also vary these: unroll, stars, block, size or all")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(sweeps).description(""));
  app.add_option_function<std::array<int, 2>>(
         "--block",
         [&options](const std::array<int, 2>& size) {
           options.block = {size[0], size[1]};
         },
         "Pixels of a CUDA block, in whole warps of 8x4")
      ->type_name("WxH")
      ->delimiter('x');
  app.add_option("--report", options.report, "Write the benchmark as a web page with charts")
      ->type_name("FILE.html");
  app.add_option("--against", options.against, "Exit 1 if slower than this saved --bench --json run")
      ->type_name("FILE.json");
  app.add_flag("--kernel-code", options.code, "Show how each CUDA kernel was really unrolled; needs no GPU");
  app.add_flag("--tune", options.tune, "Find the fastest variant and block; `auto` then uses them");
}

}  // namespace volrender
