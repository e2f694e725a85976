#pragma once

// Light that dust has already scattered. Photons add their tracks to coarse cells, by direction and colour.
// The tallies are integers, so that their sums do not depend on the order of the photons.

#include "kernels/passes/extinction_grid.hpp"

namespace volrender {

/// Directions are sorted by the faces of a cube, each cut 3 by 3.
inline constexpr int direction_bins = 54;
inline constexpr std::size_t tallies_per_cell = std::size_t{3} * direction_bins;

/// Items are rows of `width`.
struct ClearJob {
  std::uint32_t* tallies;
  int width;
};

/// A star, which shines into the cone that holds the box, or the glowing dust itself.
struct PhotonSource {
  int end = 0;       ///< The photons from the last source's end up to this one are its own
  glm::vec3 weight;  ///< Of a photon, in tally units per step; for the dust, per unit of extinction too
  bool is_dust = false;
  glm::vec3 axis{0.0f, 0.0f, 1.0f};  ///< From the star to the box's centre
  float distance = 0.0f;
  float opening = 2.0f;  ///< 1 - the cosine of the cone's half angle
};

/// Items are photons, in rows of `row_length`.
struct PhotonJob {
  static constexpr int row_length = 256;

  ExtinctionGrid grid;
  Affine from_cells;  ///< To march space
  glm::ivec3 cells;
  float stride;  ///< In steps
  glm::vec3 reddening;
  float albedo;
  float g;
  const PhotonSource* sources;
  std::uint32_t* tallies;
};

/// Fills DustMedium::diffuse for one place of the eye. Items are cells.
struct DiffuseJob {
  const std::uint32_t* tallies;
  Affine from_cells;
  glm::vec4 eye;  ///< In march space; w is 0 for a direction
  float g;
  float scale;                     ///< From tallies to texels
  glm::vec4 bins[direction_bins];  ///< The mean direction and the solid angle of each
  Texture diffuse;
};

}  // namespace volrender
