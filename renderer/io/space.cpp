#include "renderer/io/space.hpp"

#include <cmath>

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

struct Unit {
  std::string name;
  double metres = 0.0;  ///< 0 if it is not a known length
};

Unit parse_unit(std::string_view text) {
  struct Known {
    std::string_view spellings;
    double metres;
  };
  constexpr std::array<Known, 8> known{{{"km kilometer kilometre", 1e3},
                                        {"m meter metre", 1.0},
                                        {"in inch inche", 0.0254},
                                        {"cm centimeter centimetre", 1e-2},
                                        {"mm millimeter millimetre", 1e-3},
                                        {"um µm μm \\u00b5m \xb5m micron micrometer micrometre", 1e-6},
                                        {"nm nanometer nanometre", 1e-9},
                                        {"angstrom å Å Å \\u00c5", 1e-10}}};
  const std::string name = lower_case(trimmed(text));
  for (const Known& unit : known) {
    const auto spellings = split(unit.spellings);
    for (const std::string_view spelling : spellings) {
      if (name == spelling || (spelling.size() > 2 && name == std::string(spelling) + "s")) {
        return {std::string(spellings[0]), unit.metres};
      }
    }
  }
  return {name.starts_with("pixel") ? "" : printable(trimmed(text))};
}

}  // namespace

void set_spacing(Volume& volume, const glm::dvec3& spacing, const std::string& source) {
  double least = INFINITY;
  for (int i = 0; i < 3; ++i) {
    if (std::isnormal(spacing[i])) least = std::min(least, std::abs(spacing[i]));
  }
  volume.spacing_source = source;
  for (int i = 0; i < 3; ++i) {
    const bool stated = std::isnormal(spacing[i]);
    if (!stated) volume.spacing_source.clear();
    const double length = stated ? spacing[i] : std::isfinite(least) ? least : 1.0;
    volume.geometry.axes[i] = volume.geometry.axes[i] / glm::length(volume.geometry.axes[i]) * length;
  }
}

void set_anatomical(Volume& volume, const glm::dvec3& to_lps) {
  volume.anatomical = true;
  volume.geometry.origin *= to_lps;
  for (int i = 0; i < 3; ++i) volume.geometry.axes[i] *= to_lps;
}

bool is_usable(const Geometry& geometry) {
  const glm::dvec3 spacing = geometry.spacing();
  const double cell = spacing.x * spacing.y * spacing.z;
  return std::isnormal(cell) && std::abs(glm::determinant(geometry.axes)) > 1e-4 * cell &&
         std::isfinite(glm::length(geometry.origin));
}

void set_spacing_in_units(Volume& volume, glm::dvec3 spacing, const std::array<std::string, 3>& units,
                          const std::string& source) {
  const Unit first = parse_unit(units[0]);
  for (int i = 1; i < 3; ++i) {
    const Unit unit = parse_unit(units[i]);
    if (unit.name == first.name || unit.name.empty() || first.name.empty()) continue;
    if (unit.metres == 0.0 || first.metres == 0.0) {
      volume.geometry = {};
      volume.spacing_source.clear();
      volume.orientation_source.clear();
      volume.notes.push_back(
          fmt::format("the axes have unlike units ({} and {}), so the spacing is 1", first.name, unit.name));
      return;
    }
    spacing[i] *= unit.metres / first.metres;
    volume.geometry.origin[i] *= unit.metres / first.metres;
  }
  volume.unit = first.name;
  set_spacing(volume, spacing, source);
}

std::vector<std::string> color_names(int samples) {
  std::vector<std::string> names{"red", "green", "blue", "alpha"};
  names.resize(samples == 3 || samples == 4 ? samples : 0);
  return names;
}

Modality parse_modality(std::string_view text) {
  const std::string name = lower_case(trimmed(text));
  if (name == "ct") return Modality::ct;
  return name == "mr" || name == "mri" ? Modality::mr : Modality::unknown;
}

}  // namespace volrender::io
