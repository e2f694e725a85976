#pragma once

#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <vector>

#include "renderer/backend/renderer.hpp"
#include "renderer/bench/sweeps.hpp"

namespace volrender {

struct BenchOptions {
  bool bench = false;  ///< Times variants and prints the result
  bool tune = false;   ///< Finds the fastest variant and block, and remembers them
  bool code = false;   ///< Asks for show_kernel_code

  std::optional<Style> style;       ///< Unset: every variant that can draw the scene
  std::optional<int> unroll;        ///< Unset: every factor of the styles that take one
  std::optional<glm::ivec2> block;  ///< Unset: the default, or for `auto` the tuned one
  bool size_given = false;          ///< Whether the picture must keep its size, however long that takes
  int frames = 8;                   ///< Views around the orbit
  std::optional<double> seconds;    ///< For timing. Unset: until the figures are steady, within a minute
  std::vector<Sweep> sweeps;

  bool json = false;
  bool csv = false;
  std::filesystem::path report;   ///< An HTML file to write
  std::filesystem::path against;  ///< A saved JSON run to compare with

  /// Whether the command line asks for run_bench.
  bool wanted() const { return bench || tune || !sweeps.empty() || !report.empty() || !against.empty(); }
};

/// Does what `options` ask for. Results go to `out` and progress to `log`. Returns false if a variant is
/// slower than in the saved run.
bool run_bench(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Scene& scene,
               const BenchOptions& options, std::ostream& out, std::ostream& log);

/// Prints how each variant's CUDA kernel was really unrolled. Needs neither a GPU nor a scene.
void show_kernel_code(const BenchOptions& options, std::ostream& out);

}  // namespace volrender
