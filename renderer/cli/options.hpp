#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "renderer/bench/bench.hpp"
#include "renderer/cli/values.hpp"
#include "renderer/output/input.hpp"
#include "renderer/output/movie.hpp"
#include "renderer/scene/transfer.hpp"

namespace volrender {

/// What the command line changes in the scene.
struct SceneChanges {
  std::optional<Mode> mode;
  std::optional<Lighting> lighting;
  std::vector<int> channels;
  std::vector<std::string> presets;
  std::vector<std::string> color_maps;  ///< One for each channel shown
  std::optional<ValueRange> window;
  std::optional<std::string> view;
  std::optional<glm::dvec2> orbit_degrees;
  std::optional<double> zoom;
  bool orthographic = false;
  bool no_clip = false;
  std::optional<Crop> crop;
  std::vector<std::string> cuts;  ///< Names of sides
  std::optional<int> stars;
  std::vector<std::string> assignments;  ///< For edit_scene
};

struct Options {
  std::filesystem::path input;
  OpenOptions open;
  SceneChanges changes;
  RendererOptions renderer;

  bool info = false;
  bool list_variants = false;
  bool list_presets = false;
  bool list_examples = false;
  std::filesystem::path output;
  std::filesystem::path compare;
  std::filesystem::path save_scene;
  BenchOptions bench;  ///< Also holds the variant, block and --json for every other action

  std::optional<int> turntable;
  bool time_series = false;
  std::vector<std::filesystem::path> keyframes;
  std::optional<int> length;
  MovieOptions movie;

  bool wants_movie() const { return turntable || time_series || !keyframes.empty(); }
  bool wants_drawing() const { return !output.empty() || !compare.empty() || bench.wanted(); }
  bool wants_window() const { return !wants_drawing() && !info && save_scene.empty(); }
};

/// Unset once --help or --version has been answered. Throws a UsageError.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace volrender
