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
  std::vector<std::string> tries;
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
  int regs() {
    auto k = renderer_.last_kernel();
    return k ? k->registers + 1000 * k->local_bytes : 0;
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
  const DrawOptions baseline{.variant = {Style::baseline}};
  std::vector<glm::vec4> reference;
  double baseline_ms = 0;
  if (!options.alone) {
    Trial trial(input, options);
    baseline_ms = options.rounds > 1 ? mean(trial.frame_ms(baseline, 1)) : 0;
    reference = trial.picture(baseline);
  }
  for (const std::string& attempt : options.tries) {
    DrawOptions draw;
    std::vector<std::string> names;
    std::istringstream words(attempt);
    for (std::string word; std::getline(words, word, ',');) {
      const std::string key = word.substr(0, word.find('=')), value = word.substr(word.find('=') + 1);
      if (key == "u") draw.variant = {value == "1" ? Style::rolled : Style::templated, std::stoi(value)};
      if (key == "b") draw.block = glm::ivec2(std::stoi(value), std::stoi(value.substr(value.find('x') + 1)));
      setenv(key.c_str(), value.c_str(), 1);
      names.push_back(key);
    }
    Trial trial(input, options);
    const std::vector<double> times = trial.frame_ms(draw, options.rounds);
    const int regs = trial.regs();
    const double db = options.alone ? 0 : covered_psnr_db(input.scene, trial.picture(draw), reference);
    const double samples = trial.samples();
    fmt::print("{:9.9} {:22} {:.3f} w{:.3f} b{:.2f} {:.1f}dB {:.0f}M e{:.2f} r{}\n",
               name.size() > 9 ? name.substr(0, 5) + name.substr(name.size() - 4) : name, attempt,
               mean(times), std::ranges::max(times), baseline_ms, db, samples / 1e6,
               options.rounds > 1 ? trial.edit_ms() : 0, regs);
    fflush(stdout);
    for (const auto& key : names) unsetenv(key.c_str());
  }
}

void print_table(const Options& options) {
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
  app.add_option("--try", options.tries);
  app.add_option("--backend", options.renderer.backend)->transform(CLI::CheckedTransformer(backends));
  app.add_option("--memory-limit", options.renderer.memory_limit_bytes)->transform(CLI::AsSizeValue(false));
  app.add_option("--enlarge", options.enlarge, "Interpolates this many voxels for each, along each axis")
      ->check(CLI::Range(1, 16));
  app.add_option("--views", options.views, "Places on the camera's orbit")->check(CLI::Range(1, 360));
  app.add_option("--rounds", options.rounds, "Frames of each view")->check(CLI::Range(1, 1000));
  app.add_flag("--alone", options.alone, "Leaves out the baseline");
  CLI11_PARSE(app, argc, argv);
  if (options.tries.empty()) options.tries = {"x=0"};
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
