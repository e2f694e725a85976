#pragma once

// From a scene's world, in doubles, to the floats that kernels read.

#include <algorithm>

#include "kernels/march_params.hpp"
#include "renderer/backend/renderer.hpp"

namespace volrender {

inline double largest(const glm::dvec3& v) { return std::max({v.x, v.y, v.z}); }

/// The world, moved to the volume's centre and scaled so that a step has length 1.
class MarchSpace {
 public:
  MarchSpace(const Volume& volume, double step);

  /// In world units.
  double step_length() const { return step_length_; }
  /// In smallest voxel spacings.
  double step() const { return step_; }
  /// The longest way through the volume, in steps.
  double diameter() const { return diameter_; }
  const glm::ivec3& dims() const { return dims_; }

  glm::dvec3 from_world(const glm::dvec3& point) const { return (point - center_) / step_length_; }
  glm::dvec3 from_voxels(const glm::dvec3& voxel) const;
  glm::dvec3 to_voxels(const glm::dvec3& point) const;
  /// To texture coordinates: voxel i reaches from i to i + 1.
  Affine to_voxels() const { return {voxels_per_step_, 0.5 * glm::dvec3(dims_)}; }
  const glm::dmat3& voxels_per_step() const { return voxels_per_step_; }
  /// For each voxel axis, the most that one step can move along it.
  glm::dvec3 fastest_rates() const;
  /// At most 1. It brings a far point of the world nearer along its line, where floats hold its direction.
  double nearness_of(const glm::dvec3& point) const;

 private:
  glm::dvec3 center_;
  glm::ivec3 dims_;
  double step_;
  double step_length_;
  double diameter_;
  glm::dmat3 voxels_per_step_;
};

/// From one pixel to the next, in steps; with perspective, at a depth of one step.
double pixel_pitch(const Scene& scene, const MarchSpace& space);

/// The rays of a region of the picture, for tiles of `tile` pixels and cells of `cell_edge` voxels.
View view_of(const Scene& scene, const MarchSpace& space, const PixelRegion& region, const glm::ivec2& tile,
             int cell_edge);

/// The edge, in cells, of a cube that holds any part of a slab, from whatever side the volume is seen.
int slab_part_width(const View& view, const Scene& scene, const MarchSpace& space, int cell_edge);

/// Whether the scene shows an isosurface as a solid, which cuts and the volume's own faces close.
inline bool is_solid(const Scene& scene) {
  return scene.mode == Mode::iso && scene.lighting == Lighting::stars;
}

Clip clip_of(const Scene& scene, const MarchSpace& space);

}  // namespace volrender
