#pragma once

#include <optional>
#include <string>

#include "renderer/output/picture.hpp"
#include "renderer/scene/transfer.hpp"

namespace volrender::viewer {

/// A picture's place in the world: a plane at right angles to one world axis.
struct SlicePlane {
  glm::ivec2 size{0};
  glm::dvec3 center{0.0};
  glm::dvec3 right{0.0};  ///< From a pixel to the next
  glm::dvec3 down{0.0};

  glm::dvec3 to_world(const glm::dvec2& pixel) const;
  glm::dvec2 to_pixel(const glm::dvec3& world) const;
  bool operator==(const SlicePlane&) const = default;
};

/// The plane through `cursor` across world axis `axis`. At a zoom of 1 it shows all of the volume, and it
/// closes in on `focus`. Anatomy is shown as radiologists read it, with the patient's left on the right.
SlicePlane slice_plane(const Volume& volume, int axis, const glm::dvec3& cursor, glm::ivec2 size,
                       double zoom = 1.0, const glm::dvec3& focus = glm::dvec3(0.0));

/// A channel, drawn from black at the window's low end to `tint` at its high end.
struct SliceLayer {
  int channel = 0;
  double low = 0.0;
  double high = 1.0;
  glm::dvec3 tint{1.0};

  bool operator==(const SliceLayer&) const = default;
};

struct SliceRequest {
  SlicePlane plane;
  std::vector<SliceLayer> layers;  ///< They are added up
  int frame = 0;
  Interpolation interpolation = Interpolation::linear;

  bool operator==(const SliceRequest&) const = default;
};

/// Transparent outside the volume.
Picture draw_slice(const Volume& volume, const SliceRequest& request);

/// The voxel that holds a point, if one does.
std::optional<glm::ivec3> voxel_at(const Volume& volume, const glm::dvec3& world);

/// The values of the scene's channels at a point, its position and its voxel; empty outside the volume.
std::string describe_point(const Volume& volume, const Scene& scene, const glm::dvec3& world);

}  // namespace volrender::viewer
