#include "renderer/backend/march_space.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

/// From the eye along `forward` to the volume's nearest corner, which may be behind it.
double nearest_depth(const MarchSpace& space, const glm::dvec3& eye, const glm::dvec3& forward) {
  const glm::dmat3 axes = glm::inverse(space.voxels_per_step());
  const double half_depth = 0.5 * glm::dot(glm::abs(forward * axes), glm::dvec3(space.dims()));
  return -glm::dot(eye, forward) - half_depth;
}

}  // namespace

MarchSpace::MarchSpace(const Volume& volume, double step)
    : center_(volume.center()),
      dims_(volume.dims),
      step_(step),
      step_length_(step * volume.geometry.smallest_spacing()),
      diameter_(2.0 * volume.radius() / step_length_),
      voxels_per_step_(glm::inverse(volume.geometry.axes / step_length_)) {
  constexpr double most_steps = 1 << 21;  // Floats still tell the middle of a step from its ends
  if (!(diameter_ <= most_steps)) {
    throw Error(fmt::format(
        "A ray would take {:.3g} steps, and the limit is {}. Use a longer step, or check the spacing.",
        diameter_, most_steps));
  }
}

glm::dvec3 MarchSpace::from_voxels(const glm::dvec3& voxel) const {
  return glm::inverse(voxels_per_step_) * (voxel - 0.5 * glm::dvec3(dims_));
}

glm::dvec3 MarchSpace::to_voxels(const glm::dvec3& point) const {
  return voxels_per_step_ * point + 0.5 * glm::dvec3(dims_);
}

glm::dvec3 MarchSpace::fastest_rates() const {
  const glm::dmat3 rows = glm::transpose(voxels_per_step_);
  return {glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2])};
}

double MarchSpace::nearness_of(const glm::dvec3& point) const {
  return std::min(1e6 * diameter_ / glm::length(from_world(point)), 1.0);
}

double pixel_pitch(const Scene& scene, const MarchSpace& space) {
  const Camera& camera = scene.camera;
  const bool perspective = camera.projection == Projection::perspective;
  return (perspective ? 2.0 * std::tan(0.5 * glm::radians(camera.fov_degrees))
                      : camera.height / space.step_length()) /
         scene.size.y;
}

View view_of(const Scene& scene, const MarchSpace& space, const PixelRegion& region, const glm::ivec2& tile,
             int cell_edge) {
  const Camera& camera = scene.camera;
  const CameraBasis basis = basis_of(camera);
  const bool perspective = camera.projection == Projection::perspective;
  const double pixel = pixel_pitch(scene, space);
  const glm::dvec2 first = (glm::dvec2(region.origin) + 0.5 - 0.5 * glm::dvec2(scene.size)) * pixel;
  const glm::dmat3 across{basis.right * pixel, -basis.up * pixel, basis.right * first.x - basis.up * first.y};
  const auto constant = [](const glm::dvec3& v) { return glm::dmat3(glm::dvec3(0.0), glm::dvec3(0.0), v); };

  // Rays start just before the volume, so that a distant eye costs no precision.
  const glm::dvec3 eye = space.from_world(camera.position);
  // They must not start on a face that is to show.
  const double depth =
      std::max(nearest_depth(space, eye, basis.forward) - (is_solid(scene) ? 1.0 : 0.0), 0.0);
  const glm::dmat3 origin = constant(eye + depth * basis.forward) + across * (perspective ? depth : 1.0);
  View view{.origin = origin,
            .direction = constant(basis.forward) + across * (perspective ? 1.0 : 0.0),
            .to_voxels = space.to_voxels()};

  const glm::dvec2 half_tile = 0.5 * glm::dvec2(tile - 1);
  const glm::dvec3 rates = space.fastest_rates();
  const double growth = perspective ? pixel * glm::length(half_tile) : 0.0;
  view.beam_radius = static_cast<float>(glm::length(origin[0] * half_tile.x + origin[1] * half_tile.y));
  view.beam_growth = static_cast<float>(growth);
  constexpr double rounding_voxels = 0.02;
  const glm::dvec3 reach = glm::abs(space.voxels_per_step() * origin[0]) * half_tile.x +
                           glm::abs(space.voxels_per_step() * origin[1]) * half_tile.y + rounding_voxels;
  view.reach = reach / static_cast<double>(cell_edge);
  view.reach_growth = rates * (growth / cell_edge);

  constexpr int most_slab_steps = 24;
  const double slab_voxels = std::max(4.0, 1.0 * cell_edge);
  view.slab_steps =
      4 * static_cast<int>(std::clamp(slab_voxels / largest(rates) / 4.0 + 0.01, 1.0, most_slab_steps / 4.0));
  view.halves_slabs = slab_voxels > cell_edge || is_projection(scene.mode);
  view.half_part_steps = static_cast<float>(view.slab_steps) / (view.halves_slabs ? 4.0f : 2.0f);
  return view;
}

int slab_part_width(const View& view, const Scene& scene, const MarchSpace& space, int cell_edge) {
  const double distance = glm::length(space.from_world(scene.camera.position)) + 0.5 * space.diameter();
  const double beam = view.beam_growth > 0.0f ? view.beam_growth * distance : view.beam_radius;
  const double steps = std::hypot(view.half_part_steps, beam);
  const double cells = largest(space.fastest_rates()) * steps / cell_edge;
  return static_cast<int>(std::min(std::ceil(2.0 * cells + 1.04), 2.0 * largest_cell_radius + 1.0));
}

Clip clip_of(const Scene& scene, const MarchSpace& space) {
  const glm::dvec3 dims(space.dims());
  Clip clip{.low = scene.crop.low * dims,
            .high = scene.crop.high * dims,
            .plane_count = static_cast<int>(scene.clip_planes.size()),
            .cutaway = scene.cutaway && scene.clip_planes.size() > 1};
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec3 across = glm::normalize(glm::transpose(space.voxels_per_step())[axis]);
    clip.cut_normals[axis][0] = across * (is_solid(scene) || scene.crop.low[axis] > 0.0 ? -1.0 : 0.0);
    clip.cut_normals[axis][1] = across * (is_solid(scene) || scene.crop.high[axis] < 1.0 ? 1.0 : 0.0);
  }
  for (int i = 0; i < clip.plane_count; ++i) {
    const ClipPlane& plane = scene.clip_planes[i];
    const glm::dvec3 normal = glm::normalize(plane.normal);
    clip.planes[i] = glm::dvec4(normal, -glm::dot(normal, space.from_world(plane.point)));
  }
  constexpr double face_voxels = 3.0;
  if (is_solid(scene) || scene.crop != Crop{} || clip.plane_count > 0) {
    clip.face_steps = static_cast<float>(std::max(face_voxels / space.step(), 2.0));
  }
  return clip;
}

}  // namespace volrender
