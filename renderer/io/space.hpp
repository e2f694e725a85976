#pragma once

#include <array>
#include <string>
#include <string_view>

#include <glm/common.hpp>

#include "renderer/volume/volume.hpp"

namespace volrender::io {

/// Gives the axes these lengths and keeps their directions. A length that is zero or not finite is no length:
/// it becomes the least of the others, and the spacing counts as a guess.
void set_spacing(Volume& volume, const glm::dvec3& spacing, const std::string& source);

/// Marks the volume as anatomical. `to_lps` has -1 for each world axis that ran against the LPS one.
void set_anatomical(Volume& volume, const glm::dvec3& to_lps);

inline constexpr glm::dvec3 lps_to_lps{1.0, 1.0, 1.0};
inline constexpr glm::dvec3 ras_to_lps{-1.0, -1.0, 1.0};

/// Whether the axes are finite and span a volume.
bool is_usable(const Geometry& geometry);

/// Gives the spacing in the unit of x, where each axis names its own. Unlike units give spacing 1.
void set_spacing_in_units(Volume& volume, glm::dvec3 spacing, const std::array<std::string, 3>& units,
                          const std::string& source);

/// The vector of the three numbers that start at `first`.
template <class T>
glm::dvec3 vector_at(const T* first) {
  return {first[0], first[1], first[2]};
}

/// The channel names of a colour image with 3 or 4 samples, and otherwise none.
std::vector<std::string> color_names(int samples);

/// From "CT", "MR" and the like.
Modality parse_modality(std::string_view text);

}  // namespace volrender::io
