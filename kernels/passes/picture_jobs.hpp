#pragma once

// The levels of the multi-resolution pass, the images of the stars, and the frame's last step.

#include "kernels/passes/extinction_grid.hpp"

namespace volrender {

/// Averages a grid into a coarser one with the same outermost nodes, or smooths it into one of its own size.
/// Items are the nodes of `to`.
struct ShrinkJob {
  Texture from;
  Texture to;
};

/// Adds a coarser picture's colour to `pixels`, or replaces them with it. Items are pixels.
struct EnlargeJob {
  glm::vec4* pixels;
  int width;
  const glm::vec4* coarse;
  glm::ivec2 coarse_size;
  glm::vec2 first;  ///< Where pixel (0, 0) is in the coarse picture
  float pitch;      ///< From one pixel to the next, in coarse pixels
  bool replaces;
};

/// Makes each a of `pixels` and b of `more` into a + b - overlap * a * b. Items are pixels.
struct ScreenJob {
  glm::vec4* pixels;
  const glm::vec4* more;
  int width;
  float overlap;  ///< 1 for colours, 0 for counts
};

/// A star's image.
struct Spot {
  glm::vec2 center;  ///< In the frame's pixels
  float radius;      ///< Of its disc, in pixels
  glm::vec3 flux;    ///< Exposed radiance, summed over the pixels
};

/// The way from a star to the eye: origin + t * direction in march space, for t from `near` to `far`.
struct Sightline {
  glm::vec3 origin;
  glm::vec3 direction;
  float near, far;
};

/// Dims spots by what lies in front of them. Items are spots.
struct SpotJob {
  ExtinctionGrid grid;
  glm::vec3 reddening;
  float stride;  ///< In steps
  const Sightline* sightlines;
  Spot* spots;
};

/// Adds the spots to exposed, linear pixels, and stores them in the target. Items are pixels.
struct FinishJob {
  const glm::vec4* pixels;
  const Spot* spots;
  int spot_count;
  float blur;  ///< The standard deviation of a point's image, in pixels
  Target target;
};

}  // namespace volrender
