// Measures the figures of docs/performance.md: for each scene, the default against the baseline.

#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "renderer/backend/quality.hpp"
#include "renderer/output/input.hpp"
#include "renderer/scene/camera.hpp"
#include "tools/speed/enlarge.hpp"

namespace volrender {
namespace {

struct Options {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::string> edits;

  RendererOptions renderer;
  int enlarge = 1;
  int views = 8;
  int rounds = 9;
  bool alone = false;
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

class Trial {
 public:
  Trial(const OpenedInput& input, const Options& options)
      : input_(input), options_(options), renderer_(options.renderer) {}

  /// For each view, the median over the rounds.
  std::vector<double> frame_ms(const DrawOptions& draw, int rounds) {
    std::vector<std::vector<double>> times(options_.views);
    renderer_.draw(input_.volume, view(options_.views - 1), draw);
    for (int round = 0; round < rounds; ++round) {
      for (int i = 0; i < options_.views; ++i)
        times[i].push_back(renderer_.draw(input_.volume, view(i), draw).kernel_ms);
    }
    std::vector<double> medians;
    std::ranges::transform(times, std::back_inserter(medians), median);
    return medians;
  }

  /// From a change of the transfer function or dust to its frame, by the host's clock.
  double edit_ms() {
    std::vector<double> times;
    Scene scene = input_.scene;
    for (int round = 0; round <= options_.rounds / 2; ++round) {
      scene.density *= 0.999;
      const auto start = std::chrono::steady_clock::now();
      renderer_.draw(input_.volume, scene);
      times.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    return median(times);
  }

  double samples() {
    std::vector<glm::vec4> work(std::size_t{1} * input_.scene.size.x * input_.scene.size.y);
    renderer_.draw(input_.volume, input_.scene, {.format = PixelFormat::work});
    renderer_.read(work);
    return std::accumulate(work.begin(), work.end(), 0.0,
                           [](double sum, const glm::vec4& pixel) { return sum + pixel.x; });
  }

  std::vector<glm::vec4> picture(const DrawOptions& draw) {
    return linear_frame(renderer_, input_.volume, input_.scene, draw);
  }

 private:
  Scene view(int index) const {
    Scene scene = input_.scene;
    scene.camera = orbit(scene.camera, 360.0 * index / options_.views);
    return scene;
  }

  const OpenedInput& input_;
  const Options& options_;
  Renderer renderer_;
};

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void print_row(const std::string& name, const OpenedInput& input, const Options& options) {
  Trial trial(input, options);
  const std::vector<double> times = trial.frame_ms({}, options.rounds);
  fmt::print("| {} | {:.3f} | {:.3f} | {:.0f} | {:.2f} |", name, mean(times), std::ranges::max(times),
             trial.samples() / 1e6, trial.edit_ms());
  if (!options.alone) {
    const DrawOptions baseline{.variant = {Style::baseline}};
    const double baseline_ms = mean(trial.frame_ms(baseline, std::min(options.rounds, 3)));
    fmt::print(" {:.2f} | {:.1f} | {:.1f} |", baseline_ms, baseline_ms / mean(times),
               covered_psnr_db(input.scene, trial.picture({}), trial.picture(baseline)));
  }
  fmt::print("\n");
}

void print_table(const Options& options) {
  fmt::print("| Scene | ms | Worst view | Million samples | Edit ms |{}\n|---|--:|--:|--:|--:|{}\n",
             options.alone ? "" : " Baseline ms | Times as fast | dB |", options.alone ? "" : "--:|--:|--:|");
  std::map<std::filesystem::path, std::shared_ptr<const Volume>> large_volumes;
  for (const std::filesystem::path& path : options.inputs) {
    OpenedInput input = open_input(path);
    for (const std::string& edit : options.edits) edit_scene(input.scene, *input.volume, edit);
    if (options.enlarge > 1) {
      auto& large = large_volumes[input.scene.volume];
      if (!large) large = std::make_shared<Volume>(enlarged(*input.volume, options.enlarge));
      input.volume = large;
    }
    print_row(path.stem().string(), input, options);
  }
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app("Times scenes with the default variant and with the baseline, and compares their pictures.");
  const std::map<std::string, Backend> backends{{"cuda", Backend::cuda}, {"cpu", Backend::cpu}};
  app.add_option("inputs", options.inputs, "Scenes or volumes")->required();
  app.add_option("--set", options.edits, "Changes a setting of each scene, as in mode=mip")
      ->allow_extra_args(false);

  app.add_option("--backend", options.renderer.backend)->transform(CLI::CheckedTransformer(backends));
  app.add_option("--memory-limit", options.renderer.memory_limit_bytes)->transform(CLI::AsSizeValue(false));
  app.add_option("--enlarge", options.enlarge, "Interpolates this many voxels for each, along each axis")
      ->check(CLI::Range(1, 16));
  app.add_option("--views", options.views, "Places on the camera's orbit")->check(CLI::Range(1, 360));
  app.add_option("--rounds", options.rounds, "Frames of each view")->check(CLI::Range(1, 1000));
  app.add_flag("--alone", options.alone, "Leaves out the baseline");
  CLI11_PARSE(app, argc, argv);

  print_table(options);
  return 0;
}

}  // namespace
}  // namespace volrender

int main(int argc, char** argv) {
  try {
    return volrender::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
