#include "renderer/cli/options.hpp"

#include <algorithm>
#include <iostream>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/cli/bench_options.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/names.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/text_file.hpp"

namespace volrender {
namespace {

using Text = const std::string&;

constexpr double huge = std::numeric_limits<double>::max();
constexpr double tiny = std::numeric_limits<double>::min();
constexpr int most_pictures = 1000000;

/// One heading of --help. An option may be repeated, and `take` hears each value in turn.
class Group {
 public:
  Group(CLI::App& app, std::string title) : app_(app), title_(std::move(title)) {}

  void flag(Text name, bool& value, Text help) const { app_.add_flag(name, value, help)->group(title_); }

  void flag(Text name, const std::function<void()>& take, Text help) const {
    app_.add_flag_callback(name, take, help)->group(title_);
  }

  void option(Text name, Text value_name, Text help, const std::function<void(Text)>& take) const {
    const auto take_all = [take, name](const CLI::results_t& values) {
      for (Text value : values) {
        try {
          if (value.empty()) throw UsageError("must not be empty");
          take(value);
        } catch (const UsageError& error) {
          throw UsageError(
              fmt::format("{} {}, not \"{}\"", name.substr(name.find(',') + 1), error.what(), value));
        }
      }
      return true;
    };
    app_.add_option(name, CLI::callback_t(take_all), help)->type_name(value_name)->take_all()->group(title_);
  }

  void path(Text name, Text value_name, Text help, std::filesystem::path& value) const {
    option(name, value_name, help, [&value](Text text) { value = text; });
  }

  void count(Text name, Text help, int most, std::optional<int>& value) const {
    option(name, "N", help, [&value, most](Text text) { value = parse_whole_numbers(text, 1, 1, most)[0]; });
  }

 private:
  CLI::App& app_;
  std::string title_;
};

template <class Names>
std::size_t index_in(const Names& names, std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw UsageError(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

template <class Enum>
void add_choice(const Group& group, Text name, std::optional<Enum>& value) {
  group.option(name, "NAME", fmt::format("{}", fmt::join(enum_names<Enum>, ", ")),
               [&value](Text text) { value = static_cast<Enum>(index_in(enum_names<Enum>, text)); });
}

void add_actions(const Group& group, Options& options) {
  group.option("-o,--output", "FILE", "Render to .png, .jpg, .hdr or .npy, or a movie to .mp4",
               [&options](Text text) {
                 if (!format_of(text)) throw UsageError("must end in .png, .jpg, .hdr, .npy or .mp4");
                 options.output = text;
               });
  group.flag("--info", options.info, "Describe the volume");
  group.path("--compare", "FILE.png", "Render at that picture's size; exit 1 if they differ",
             options.compare);
  group.option("--save-scene", "FILE.json", "Write the complete scene", [&options](Text text) {
    if (extension_of(text) != ".json") throw UsageError("must end in .json");
    options.save_scene = text;
  });
  group.flag("--json", options.bench.json, "Print --info, --bench or --compare as JSON");
  group.flag("--list-variants", options.list_variants, "List the kernel variants");
  group.flag("--list-presets", options.list_presets, "List the presets and colour maps");
  group.flag("--list-examples", options.list_examples, "List the examples");
}

void add_reading(const Group& group, Options& options) {
  ReadOptions& read = options.open.read_options;
  group.option("--example", "NAME", "Open one of --list-examples in place of INPUT",
               [&options](Text text) { options.input = example_path(text); });
  group.path("--volume", "FILE", "The volume for a scene or PNG", options.open.volume);
  group.option("--dims", "X,Y,Z", "Voxels of a raw file, fastest axis first", [&read](Text text) {
    const std::vector<int> dims = parse_whole_numbers(text, 3, 1, std::numeric_limits<int>::max());
    read.dims = {dims[0], dims[1], dims[2]};
  });
  group.option("--type", "NAME", "Type of a raw file, such as uint8, int16 or float32", [&read](Text text) {
    read.type = parse_voxel_type(text);
    if (!read.type)
      throw UsageError("must be int8, int16, int32, int64, one of their uint forms, float32 or float64");
  });
  group.flag("--big-endian", read.big_endian, "A raw file has its high bytes first");
  group.option("--header-bytes", "N", "Bytes before a raw file's voxels",
               [&read](Text text) { read.header_bytes = parse_bytes(text); });
  group.option("--spacing", "X,Y,Z", "Voxel spacing, in place of what the file says", [&read](Text text) {
    const std::vector<double> spacing = parse_numbers(text, 3, tiny, huge);
    read.spacing = {spacing[0], spacing[1], spacing[2]};
  });
  group.count("--series", "Which DICOM series, as --info lists them", most_pictures, read.series);
}

/// An option that sets one numeric key of the scene.
void add_setting(const Group& group, Text name, Text key, Text help, ValueRange range, bool whole,
                 SceneChanges& changes) {
  group.option(name, whole ? "N" : "X", help, [&changes, key, range, whole](Text text) {
    const double value =
        whole ? parse_whole_numbers(text, 1, static_cast<int>(range.low), static_cast<int>(range.high))[0]
              : parse_numbers(text, 1, range.low, range.high)[0];
    changes.assignments.push_back(fmt::format("{}={}", key, value));
  });
}

void add_look(const Group& group, SceneChanges& changes) {
  add_choice(group, "--mode", changes.mode);
  add_choice(group, "--lighting", changes.lighting);
  group.option("--preset", "NAME", "One of --list-presets, or a ParaView .json or 3D Slicer .vp file",
               [&changes](Text text) {
                 if (!is_preset_file(text)) index_in(preset_names(), text);
                 changes.presets.push_back(text);
               });
  group.option("--channels", "A,B", "Which channels to show, from 0; up to four", [&changes](Text text) {
    changes.channels = parse_whole_numbers(text, 0, 0, most_pictures);
    if (changes.channels.size() > most_transfers) throw UsageError("must name at most four channels");
  });
  group.option("--colormap", "A,B", "A colour map for each channel shown", [&changes](Text text) {
    changes.color_maps = CLI::detail::split(text, ',');
    for (Text name : changes.color_maps) index_in(color_map_names(), name);
  });
  group.option("--window", "LOW,HIGH", "Stretch the transfer function over these values",
               [&changes](Text text) {
                 const std::vector<double> ends =
                     parse_numbers(text, 2, -largest_transfer_value, largest_transfer_value);
                 if (ends[0] >= ends[1]) throw UsageError("must have the lower value first");
                 changes.window = {ends[0], ends[1]};
               });
  add_setting(group, "--frame", "frame", "Which time frame, from 0", {0, 1e9}, true, changes);
  add_setting(group, "--iso", "iso_value", "The surface's value in iso mode", {-huge, huge}, false, changes);
  add_setting(group, "--step", "step", "Sampling distance, in smallest voxel spacings",
              {smallest_step, largest_step}, false, changes);
  add_setting(group, "--density", "density", "Multiply the extinction", {0, huge}, false, changes);
  add_setting(group, "--brightness", "brightness", "Multiply the colours", {0, huge}, false, changes);
  add_setting(group, "--samples", "samples", "Paths per pixel with traced lighting", {1, 1 << 24}, true,
              changes);
  group.count("--stars", "Light with a default rig of this many stars", most_stars, changes.stars);
  group.option("--set", "KEY=VALUE", "Change any key of the scene, as in material.specular=0.3",
               [&changes](Text text) { changes.assignments.push_back(text); });
}

void add_clipping(const Group& group, SceneChanges& changes) {
  group.option("--cut", "A,B", "Remove the half on a side, named as for --view, or a wedge or corner",
               [&changes](Text text) {
                 changes.cuts = CLI::detail::split(text, ',');
                 if (changes.cuts.size() > 3) throw UsageError("must name at most three sides");
                 for (Text name : changes.cuts) index_in(view_names, name);
               });
  group.option("--crop", "LOWS,HIGHS", "Keep this box: six fractions, as in 0,0,0,1,1,0.5",
               [&changes](Text text) {
                 const std::vector<double> ends = parse_numbers(text, 6, 0.0, 1.0);
                 changes.crop = {{ends[0], ends[1], ends[2]}, {ends[3], ends[4], ends[5]}};
                 if (ends[0] >= ends[3] || ends[1] >= ends[4] || ends[2] >= ends[5]) {
                   throw UsageError("must have the lower corner first");
                 }
               });
  group.flag("--no-clip", changes.no_clip, "Remove the crop box, clipping planes and cut-away");
}

void add_picture(const Group& group, Options& options) {
  SceneChanges& changes = options.changes;
  group.option("--size", "WxH", "Pixels, up to 16384x16384", [&options](Text text) {
    const std::vector<int> size = parse_whole_numbers(text, 2, 1, largest_picture_side);
    options.open.size = {size[0], size[1]};
  });
  group.option("--view", "NAME", "anterior, posterior, left, right, superior, inferior, or +x to -z",
               [&changes](Text text) { changes.view = view_names[index_in(view_names, text)]; });
  group.option("--orbit", "AZ,EL", "Then move the camera right and up, in degrees", [&changes](Text text) {
    const std::vector<double> degrees = parse_numbers(text, 2, -360.0, 360.0);
    changes.orbit_degrees = {degrees[0], degrees[1]};
  });
  group.option("--zoom", "X", "Magnify by this factor",
               [&changes](Text text) { changes.zoom = parse_numbers(text, 1, 0.001, 100000.0)[0]; });
  group.flag("--orthographic", changes.orthographic, "No perspective: the scale bar holds at every depth");
  group.option("--background", "COLOR", "transparent, black, white, #rrggbb or R,G,B,A",
               [&changes](Text text) {
                 const glm::dvec4 color = parse_color(text);
                 changes.assignments.push_back(
                     fmt::format("background=[{},{},{},{}]", color.r, color.g, color.b, color.a));
               });
  add_setting(group, "--supersample", "supersampling", "Average N by N rays in each pixel",
              {1, most_supersampling}, true, changes);
  const auto annotation = [&changes](const char* key) {
    return [&changes, key] { changes.assignments.push_back(fmt::format("annotations.{}=true", key)); };
  };
  group.flag("--scale-bar", annotation("scale_bar"), "Draw a scale bar");
  group.flag("--color-bar", annotation("color_bar"), "Draw a colour bar for each channel");
  group.flag("--orientation-marker", annotation("orientation_marker"),
             "Draw the axes: L, R, A, P, S, I or X, Y, Z");
}

void add_movies(const Group& group, Options& options) {
  group.count("--turntable", "One turn of the camera in N pictures", most_pictures, options.turntable);
  group.flag("--time-series", options.time_series, "Play the volume's time frames");
  group.option("--keyframe", "SCENE", "Move from the input's scene to this .json or .png; repeat for more",
               [&options](Text text) { options.keyframes.emplace_back(text); });
  group.count("--length", "Pictures in all (default: 60 a keyframe, or 1 a time frame)", most_pictures,
              options.length);
  group.option("--fps", "X", "Pictures a second in an .mp4 (default 30)", [&options](Text text) {
    options.movie.frames_per_second = parse_numbers(text, 1, 0.1, 240.0)[0];
  });
  group.flag("--resume", options.movie.resume, "Keep the numbered pictures that are already there");
}

void add_renderer(const Group& group, Options& options) {
  group.option("--backend", "NAME", "auto, cuda, cpu", [&options](Text text) {
    options.renderer.backend =
        static_cast<Backend>(index_in(std::array<std::string_view, 3>{"auto", "cuda", "cpu"}, text));
  });
  group.option("--variant", "NAME", "One of --list-variants", [&options](Text text) {
    options.bench.style = style_named(text);
    if (!options.bench.style) throw UsageError("must be one of --list-variants");
  });
  group.option("--unroll", "N", "Unroll factor: 2, 4, 8 or 16, or 1 for none", [&options](Text text) {
    options.bench.unroll = 1 << index_in(std::array<std::string_view, 5>{"1", "2", "4", "8", "16"}, text);
  });
  group.option("--memory-limit", "SIZE", "Most memory to hold for the volume, such as 512M",
               [&options](Text text) {
                 options.renderer.memory_limit_bytes = parse_bytes(text);
                 if (options.renderer.memory_limit_bytes == 0U) throw UsageError("must be above 0");
               });
}

/// The manual page and the shell completions are made from this layout.
std::string help_for(const CLI::App& app) {
  std::string text =
      "Usage: volrender [INPUT] [options]\n\n"
      "Renders a volume in a window or, given an action, to pictures and movies.\n"
      "INPUT is a volume file, a folder of slices, a scene (.json) or a PNG that holds one.\n"
      "To try it: volrender --example head\n";
  std::string group;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional()) continue;
    if (group != option->get_group()) text += fmt::format("\n{}:\n", group = option->get_group());
    const std::string value = option->get_items_expected_max() == 0 ? "" : option->get_type_name();
    const std::string letter = option->get_snames().empty() ? "" : "-" + option->get_snames().front() + ",";
    text += fmt::format("  {:24}  {}\n", fmt::format("{}{} {}", letter, option->get_name(), value),
                        option->get_description());
  }
  return text + "\nExit status: 0 done, 1 failed or mismatched, 2 wrong usage.\n";
}

void check_combination(const Options& options) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw UsageError(rule);
  };
  const bool measures = options.bench.wanted() || options.bench.code;
  const int reports = (options.info ? 1 : 0) + (measures ? 1 : 0) + (options.compare.empty() ? 0 : 1);
  const bool mp4 = format_of(options.output) == FileFormat::mp4;
  require(!options.input.empty() || options.wants_window() || options.bench.code,
          "name a volume, a folder of slices or a scene");
  require(!options.bench.json || reports == 1, "--json needs one of --info, --bench and --compare");
  require(!options.bench.csv || measures, "--csv needs --bench");
  require(!options.wants_movie() || !options.output.empty(),
          "a movie needs -o FILE.mp4, or -o FILE.png for numbered pictures");
  require(options.wants_movie() || !mp4, "an .mp4 needs --turntable N, --time-series or --keyframe");
  require(options.wants_movie() || !options.length, "--length needs --time-series or --keyframe");
  require(!options.turntable || !options.length, "--turntable N sets the length already; remove --length");
  require(!options.movie.resume || (options.wants_movie() && !mp4),
          "--resume needs a movie of numbered pictures");
  require(options.bench.unroll != 1 || !takes_factor(options.bench.style.value_or(Style::rolled)),
          "--unroll must be 2, 4, 8 or 16 for this variant");
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  CLI::App app;
  app.formatter_fn(
      [](const CLI::App* self, Text /*name*/, CLI::AppFormatMode /*mode*/) { return help_for(*self); });
  app.set_help_flag("-h,--help", "Print this help")->group("General");
  app.set_version_flag("--version", "volrender " VOLRENDER_VERSION, "Print the version")->group("General");
  std::string input;
  app.add_option("INPUT", input);
  add_actions({app, "Actions"}, options);
  add_reading({app, "Reading"}, options);
  add_look({app, "Look"}, options.changes);
  add_clipping({app, "Clipping"}, options.changes);
  add_picture({app, "Picture"}, options);
  add_movies({app, "Movies"}, options);
  add_renderer({app, "Renderer"}, options);
  add_bench_options(app, options.bench);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (!input.empty() && !options.input.empty()) throw UsageError("give INPUT or --example, not both");
  if (options.input.empty())
    options.input = input.empty() ? options.open.volume : std::filesystem::path(input);
  if (app.count("--frames") > 0 && !options.bench.wanted()) {
    throw UsageError(
        "--frames needs --bench; a time frame is chosen with --frame, and a movie made with --turntable");
  }
  options.bench.size_given = options.open.size.has_value();
  check_combination(options);
  return options;
}

}  // namespace volrender
