#include "renderer/volume/describe.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>

#include "renderer/volume/distribution.hpp"
#include "renderer/volume/statistics.hpp"

namespace volrender {
namespace {

/// Adding zero turns the -0 of a flipped axis into 0.
std::array<double, 3> numbers(const glm::dvec3& v) { return {v.x + 0.0, v.y + 0.0, v.z + 0.0}; }

std::string joined(const glm::dvec3& v, const char* separator) {
  return fmt::format("{:.7g}", fmt::join(numbers(v), separator));
}

const char* modality_name(Modality modality) {
  return modality == Modality::ct ? "CT" : modality == Modality::mr ? "MR" : "";
}

/// The side of the patient that each index runs towards, such as "RAS".
std::string anatomical_code(const glm::dmat3& axes) {
  std::string code;
  for (int i = 0; i < 3; ++i) {
    const glm::dvec3 size = glm::abs(axes[i]);
    const int nearest = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    code += (axes[i][nearest] > 0.0 ? "LPS" : "RAI")[nearest];
  }
  return code;
}

std::string orientation_text(const Volume& volume) {
  if (volume.orientation_source.empty()) return "not stated; the index axes are taken for x, y and z";
  if (!volume.anatomical) return "from " + volume.orientation_source;
  return fmt::format("{}, from {}; origin and axes are given in LPS", anatomical_code(volume.geometry.axes),
                     volume.orientation_source);
}

}  // namespace

std::string describe_as_text(const Volume& volume) {
  const Statistics statistics = statistics_of(volume);
  const Geometry& geometry = volume.geometry;
  const std::string unit = volume.unit.empty() ? "" : " " + volume.unit;
  std::string text;
  const auto line = [&](const char* name, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:<13}{}\n", name, value);
  };
  line("Format", volume.format);
  line("Modality", modality_name(volume.modality));
  line("Voxels",
       fmt::format("{} x {} x {}, {}, {:.1f} MiB", volume.dims.x, volume.dims.y, volume.dims.z,
                   name_of(volume.type), std::ldexp(static_cast<double>(volume.size_bytes()), -20)));
  if (volume.channels > 1) {
    line("Channels", fmt::format("{}{}{}", volume.channels, volume.channel_names.empty() ? "" : ": ",
                                 fmt::join(volume.channel_names, ", ")));
  }
  if (volume.frames > 1) line("Frames", std::to_string(volume.frames));
  line("Spacing", joined(geometry.spacing(), " x ") + unit + ", " +
                      (volume.spacing_source.empty() ? "a guess; set it with --spacing X,Y,Z"
                                                     : "from " + volume.spacing_source));
  line("Extent", joined(geometry.spacing() * glm::dvec3(volume.dims), " x ") + unit);
  line("Orientation", orientation_text(volume));
  line("Origin", joined(geometry.origin, ", "));
  line("Axes", fmt::format("({}) ({}) ({})", joined(geometry.axes[0], ", "), joined(geometry.axes[1], ", "),
                           joined(geometry.axes[2], ", ")));
  if (volume.rescale.slope != 1.0 || volume.rescale.intercept != 0.0) {
    line("Rescaling", fmt::format("stored * {:.7g} {:+.7g}", volume.rescale.slope, volume.rescale.intercept));
  }
  line("Values",
       statistics.finite_count == 0
           ? "none is finite"
           : fmt::format("{:.7g} to {:.7g}, mean {:.7g}{}", statistics.min, statistics.max, statistics.mean,
                         looks_like_labels(volume) ? "; they look like labels" : ""));
  const std::size_t infinite = volume.value_count() - statistics.finite_count - statistics.nan_count;
  if (statistics.nan_count > 0) line("NaN", std::to_string(statistics.nan_count));
  if (infinite > 0) line("Infinite", std::to_string(infinite));
  for (const std::string& note : volume.notes) line("Note", note);
  return text;
}

std::string describe_as_json(const Volume& volume) {
  const Statistics statistics = statistics_of(volume);
  const glm::dmat3& axes = volume.geometry.axes;
  nlohmann::ordered_json json;
  json["format"] = volume.format;
  json["dims"] = std::array{volume.dims.x, volume.dims.y, volume.dims.z};
  json["channels"] = volume.channels;
  json["channel_names"] = volume.channel_names;
  json["frames"] = volume.frames;
  json["type"] = name_of(volume.type);
  json["spacing"] = numbers(volume.geometry.spacing());
  json["spacing_source"] = volume.spacing_source;
  json["spacing_guessed"] = volume.spacing_source.empty();
  json["unit"] = volume.unit;
  json["origin"] = numbers(volume.geometry.origin);
  json["axes"] = std::array{numbers(axes[0]), numbers(axes[1]), numbers(axes[2])};
  json["orientation_source"] = volume.orientation_source;
  json["anatomical"] = volume.anatomical;
  json["modality"] = modality_name(volume.modality);
  json["labels"] = looks_like_labels(volume);
  json["min"] = statistics.min;
  json["max"] = statistics.max;
  json["mean"] = statistics.mean;
  json["nan_count"] = statistics.nan_count;
  json["notes"] = volume.notes;
  // Names from a file need not be UTF-8.
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace volrender
