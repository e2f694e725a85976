#pragma once

// The path tracer, and the bounds on extinction that it samples distances by.

#include "kernels/jobs.hpp"

namespace volrender {

/// Blocks of cells, laid out as a CellGrid is. A positive value bounds the block's extinction in every
/// colour. Any other, -n, says that the block is empty, with all blocks up to n away along every axis.
struct Majorants {
  glm::ivec3 size{0};
  int edge = 0;  ///< In voxels
  const float* values = nullptr;
};

/// Bounds each block by the value ranges of its cells, and gives empty ones 0. Items are blocks.
struct MajorantJob {
  glm::ivec3 size;
  glm::ivec3 cells;
  int cells_per_block;  ///< Along each axis
  int channel_count;
  Channel channels[most_channels];
  const CellRange* ranges[most_channels];
  float slack;        ///< Multiplies the bound
  float least, most;  ///< Its limits, unless it is 0
  float* values;
};

/// Finds how far the emptiness around each block reaches, one axis at a time. Items are blocks.
struct ClearanceJob {
  static constexpr int furthest = 12;

  glm::ivec3 size;
  int axis;
  const float* from;
  float* to;
};

struct alignas(16) TracedStar {
  glm::vec3 position;
  float radius;
  glm::vec3 intensity;  ///< Exposed irradiance at a distance of one step
  float brightness;     ///< Its largest colour
};

enum class Matter {
  dust,   ///< Scatters by its phase function
  scan,   ///< Also reflects, as far as its gradient is strong
  solid,  ///< Only reflects
};

/// Adds paths to one pixel in each square of a region. Items are squares.
struct TraceJob {
  View view;  ///< Of the whole picture
  Clip clip;
  Majorants majorants;
  bool nearest;
  int channel_count;
  Channel channels[most_channels];

  Matter matter;
  glm::vec3 albedo;  ///< Multiplies the channels' colour
  glm::vec3 reddening;
  float g;
  Surface surface;
  float lift;  ///< How far above a surface reflected light starts, in steps

  glm::vec3 emission;  ///< Exposed radiance, as is the sky's
  glm::vec3 sky;
  float core_radius;  ///< Within this of a star, its light is sampled by angle
  int star_count;
  TracedStar stars[StarField::capacity];

  glm::ivec2 origin;  ///< Of the region
  glm::ivec2 size;
  int square;        ///< Its side, in pixels
  glm::ivec2 place;  ///< Of the pixel within it. The very first path is shown all over its square.
  int first_path, end_path;
  bool counts_work;  ///< Whether pixels get PixelFormat::work
  glm::dvec4* sums;
  glm::vec4* pixels;
};

}  // namespace volrender
