#include "renderer/cli/commands.hpp"

#include <cmath>
#include <future>
#include <iostream>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/bench/tuning.hpp"
#include "renderer/cli/listings.hpp"
#include "renderer/cli/progress_line.hpp"
#include "renderer/cli/scene_changes.hpp"
#include "renderer/cluster/export.hpp"
#include "renderer/cluster/launch.hpp"
#include "renderer/cluster/shared_volume.hpp"
#include "renderer/output/compare.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/output/png.hpp"
#include "renderer/scene/channels.hpp"
#include "renderer/scene/dust.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/viewer/viewer.hpp"
#include "renderer/volume/describe.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

void tell(const std::string& line) { std::cerr << "volrender: " + line + "\n"; }

Variant variant_of(const Options& options) {
  constexpr int default_unroll = 4;
  const Style style = options.bench.style.value_or(options.bench.unroll ? Style::pragma : Style::automatic);
  return {style, takes_factor(style) ? options.bench.unroll.value_or(default_unroll) : 1};
}

std::vector<fs::path> inputs_of(const Options& options, const Scene& scene) {
  std::vector<fs::path> inputs{options.input, scene.volume, options.compare, options.bench.against};
  inputs.insert(inputs.end(), options.keyframes.begin(), options.keyframes.end());
  for (const std::string& preset : options.changes.presets) inputs.emplace_back(preset);
  return inputs;
}

template <class Open>
auto open_with_progress(const Options& options, const Open& open) {
  ProgressLine line("Reading");
  OpenOptions with_progress = options.open;
  with_progress.progress = line.listener();
  return open(options.input, with_progress);
}

OpenedInput open_scene(const Options& options) {
  OpenedInput input = open_with_progress(options, open_input);
  if (!options.info) {
    for (const std::string& note : input.volume->notes) tell(note);
  }
  apply_changes(options.changes, *input.volume, input.scene);
  if (const auto note = dust_note(*input.volume, input.scene)) tell(*note);
  if (const auto note = channel_note(input.scene)) tell(*note + "; choose another with --channels");
  return input;
}

void print_info(const Options& options, const Volume& volume) {
  if (options.bench.json) {
    for (const std::string& note : volume.notes) tell(note);
  }
  std::cout << (options.bench.json ? describe_as_json(volume) : describe_as_text(volume));
}

Animation animation_of(const Options& options, const OpenedInput& input) {
  const Volume& volume = *input.volume;
  if (options.time_series && volume.frames == 1) {
    throw Error(
        fmt::format("{} has one time frame, so there is no series to play", input.scene.volume.string()));
  }
  std::vector<Scene> keys{input.scene};
  for (const fs::path& path : options.keyframes) {
    const std::optional<SceneDescription> description = description_in(path);
    if (!description)
      throw Error(fmt::format("{}: a keyframe must be a scene, or a PNG that holds one", path.string()));
    Scene key = complete_scene(*description, volume, input.scene.size);
    key.volume = input.scene.volume;
    key.read_options = input.scene.read_options;
    apply_changes(options.changes, volume, key);
    keys.push_back(std::move(key));
  }
  constexpr int pictures_per_keyframe = 60;
  const int natural =
      keys.size() > 1 ? 1 + pictures_per_keyframe * static_cast<int>(keys.size() - 1) : volume.frames;
  const int length = options.turntable.value_or(options.length.value_or(natural));
  Animation animation =
      keys.size() > 1 ? through_keyframes(std::move(keys), volume, length) : still(input.scene, length);
  if (options.time_series) animation = with_time_series(std::move(animation), volume.frames);
  return options.turntable ? with_turntable(std::move(animation)) : animation;
}

/// Writes the picture or, if there is one, the movie. Returns how many pictures it drew.
using Export = std::function<int(const Options&, const Shot&, const std::optional<Animation>&)>;

int export_alone(const Options& options, const Shot& shot, const std::optional<Animation>& movie) {
  if (movie)
    return export_movie(shot.renderer, shot.volume, *movie, options.output, shot.options, options.movie);
  export_picture(shot.renderer, shot.volume, shot.scene, options.output, shot.options);
  return 1;
}

void write_output(const Options& options, const OpenedInput& input, Renderer& renderer,
                  ExportOptions exporting, const Export& write) {
  std::string written = options.output;
  {
    ProgressLine line("Rendering");
    exporting.progress = line.listener();
    std::optional<Animation> movie;
    if (options.wants_movie()) movie = animation_of(options, input);
    const int drawn = write(options, {renderer, input.volume, input.scene, exporting}, movie);
    if (movie) written = movie_files(options.output, movie->length);
    if (movie && drawn < movie->length)
      written += fmt::format(" ({} were there already)", movie->length - drawn);
  }
  tell("wrote " + written);
}

bool compare_with(const Picture& reference, const Options& options, const Shot& shot) {
  Picture picture;
  draw_picture(shot, picture);
  const Difference difference = compare(picture, reference);
  if (options.bench.json) {
    std::cout << fmt::format(
        R"({{"match": {}, "psnr_db": {}, "share_far_off": {}, "largest": {}}})"
        "\n",
        difference.matches(),
        std::isfinite(difference.psnr_db) ? fmt::format("{}", difference.psnr_db) : "null",
        difference.share_far_off, difference.largest);
  } else {
    std::cout << difference.summary() << std::endl;
  }
  if (difference.matches()) return true;
  const fs::path path = unused_path(plain_name(options.compare) + "-difference.png");
  write_picture(difference.picture, path);
  tell(fmt::format("wrote the difference to {}", path.string()));
  return false;
}

bool draw(const Options& options, const OpenedInput& input, Renderer& renderer,
          const std::optional<Picture>& reference, const Export& write = export_alone) {
  if (!renderer.device().why_not_cuda.empty())
    tell("rendering on the CPU: " + renderer.device().why_not_cuda);
  const DrawOptions tuned =
      Tuning(renderer.device())
          .apply(input.scene, {.variant = variant_of(options), .block = options.bench.block});
  const ExportOptions exporting{
      .variant = tuned.variant, .block = tuned.block, .inputs = inputs_of(options, input.scene)};
  bool passed = true;
  if (!options.output.empty()) write_output(options, input, renderer, exporting, write);
  if (reference) passed = compare_with(*reference, options, {renderer, input.volume, input.scene, exporting});
  if (options.bench.wanted()) {
    refuse_to_replace(options.bench.report, exporting.inputs);
    passed = run_bench(renderer, input.volume, input.scene, options.bench, std::cout, std::cerr) && passed;
  }
  return passed;
}

bool run_headless(Options options, const Export& write = export_alone) {
  if (!options.wants_drawing() && options.save_scene.empty()) {
    print_info(options, open_with_progress(options, open_volume));
    return true;
  }
  std::optional<Picture> reference;
  if (!options.compare.empty()) {
    const glm::ivec2 size = reference.emplace(read_picture(options.compare)).size;
    if (options.open.size.value_or(size) != size)
      tell("--compare takes the size of its picture, so --size is ignored");
    options.open.size = size;
  }
  // Starting CUDA takes about as long as reading a scan.
  std::future<OpenedInput> opening = std::async(std::launch::async, open_scene, std::cref(options));
  std::optional<Renderer> renderer;
  if (options.wants_drawing()) renderer.emplace(options.renderer);
  const OpenedInput input = opening.get();

  if (options.info) print_info(options, *input.volume);
  if (!options.save_scene.empty()) {
    refuse_to_replace(options.save_scene, inputs_of(options, input.scene));
    save_scene(input.scene, options.save_scene);
    tell("wrote " + options.save_scene.string());
  }
  return !renderer || draw(options, input, *renderer, reference, write);
}

void run_on_ranks([[maybe_unused]] Options options) {
#if VOLRENDER_HAS_MPI
  if (options.output.empty() || !options.compare.empty() || options.bench.wanted()) {
    throw UsageError(
        "MPI ranks can only write a picture or movie with -o; VOLRENDER_MPI=0 lets each work alone");
  }
  World::run([&options](const World& world) {
    const World machine = world.machine();
    options.renderer.gpu = machine.rank();
    options.open.load = std::bind_front(load_shared_volume, machine);
    if (!world.leads()) {  // The leader speaks for all
      std::cerr.setstate(std::ios::badbit);
      options.info = false;
      options.save_scene.clear();
    }
    run_headless(options,
                 [&world](const Options& given, const Shot& shot, const std::optional<Animation>& movie) {
                   const SharedExport shared(world, given.renderer, shot, movie, given.output);
                   tell(shared.plan());
                   return shared.write(given.movie);
                 });
  });
#else
  throw Error("this build has no MPI; start one process, or set VOLRENDER_MPI=0 to let each rank work alone");
#endif
}

void show_window(const Options& options, const OpenedInput& input, OpenWith open_with = {}) {
  run_viewer({.volume = input.volume,
              .scene = input.scene,
              .scene_file = extension_of(options.input) == ".json" ? options.input : fs::path(),
              .renderer = options.renderer,
              .variant = variant_of(options),
              .block = options.bench.block,
              .open_with = std::move(open_with)});
}

/// A PNG does not say where its volume is. Returns false if there is no display to ask on.
bool ask_for_volume(const Options& options) {
  try {
    show_window(options, {}, [&options](const fs::path& volume, const Progress& progress) {
      OpenedInput input =
          open_input(options.input, {volume, options.open.read_options, options.open.size, progress});
      apply_changes(options.changes, *input.volume, input.scene);
      return input;
    });
    return true;
  } catch (const viewer::NoDisplay&) {
    return false;
  }
}

bool run_window(Options options) {
  OpenedInput input;
  try {
    if (!options.input.empty()) input = open_scene(options);
  } catch (const VolumeNeeded&) {
    if (extension_of(options.input) != ".png" || !ask_for_volume(options)) throw;
    return true;
  }
  try {
    show_window(options, input);
    return true;
  } catch (const viewer::NoDisplay& error) {
    if (!input.volume)
      throw UsageError(fmt::format("{}; name a volume to get a picture of it", error.what()));
    tell(fmt::format("{}, so a picture is written instead", error.what()));
  }
  options.output = unused_path(plain_name(options.input) + ".png");
  Renderer renderer(options.renderer);
  return draw(options, input, renderer, std::nullopt);
}

}  // namespace

bool run_commands(Options options) {
  if (options.list_variants) std::cout << variant_listing();
  if (options.list_presets) std::cout << preset_listing();
  if (options.list_examples) std::cout << example_listing();
  if (options.bench.code) show_kernel_code(options.bench, std::cout);
  if (options.list_variants || options.list_presets || options.list_examples || options.bench.code)
    return true;
  if (options.bench.unroll == 1) {
    options.bench.style = options.bench.style.value_or(Style::rolled);
    options.bench.unroll.reset();
  }
  if (options.bench.unroll && !takes_factor(variant_of(options).style)) {
    tell(fmt::format("the variant {} has no unroll factor, so --unroll is ignored",
                     name_of(variant_of(options).style)));
    options.bench.unroll.reset();
  }
  if (is_one_of_several_ranks()) {
    run_on_ranks(std::move(options));
    return true;
  }
  return options.wants_window() ? run_window(std::move(options)) : run_headless(std::move(options));
}

}  // namespace volrender
