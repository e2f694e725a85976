#pragma once

#include <cstdint>
#include <vector>

#include "renderer/io/load.hpp"

namespace volrender::io {

/// A hollow that a star's wind has blown, with the dust piled up around it.
struct Cavity {
  glm::vec3 center{0.0f};
  float radius = 0.0f;
};

struct DustRecipe {
  std::uint32_t seed = 1;
  int size = 256;         ///< Voxels along each side of the cube, which reaches from -1 to 1
  float contrast = 1.0f;  ///< Of the turbulence
  std::vector<Cavity> cavities;
};

/// Turbulent dust whose density is about 0.2 in its veil and 5 in its clouds. It fills a ball within the
/// cube.
Volume generate_dust(const DustRecipe& recipe, const Progress& progress = {});

}  // namespace volrender::io
