#include "renderer/backend/projector.hpp"

#include <glm/common.hpp>
#include <glm/matrix.hpp>

namespace volrender {

std::array<glm::dvec3, 8> TextureBox::corners() const {
  std::array<glm::dvec3, 8> all{};
  for (int i = 0; i < 8; ++i) all[i] = glm::mix(low, high, glm::bvec3(i & 1, i & 2, i & 4));
  return all;
}

Projector::Projector(const Scene& scene, const MarchSpace& space, const PixelRegion& region)
    : perspective_(scene.camera.projection == Projection::perspective),
      eye_voxel_(space.to_voxels(space.from_world(scene.camera.position))),
      middle_(0.5 * glm::dvec2(scene.size) - glm::dvec2(region.origin)),
      size_(region.size) {
  const CameraBasis basis = basis_of(scene.camera);
  const double pixel = pixel_pitch(scene, space);
  to_camera_ = glm::transpose(glm::dmat3(basis.right / pixel, -basis.up / pixel, basis.forward)) *
               glm::inverse(space.voxels_per_step());
}

PixelRegion Projector::footprint(const TextureBox& box) const {
  glm::dvec2 low = size_, high{0.0};
  int behind = 0;
  for (const glm::dvec3& corner : box.corners()) {
    const glm::dvec3 seen = to_camera_ * (corner - eye_voxel_);
    behind += seen.z <= 0.0 ? 1 : 0;
    const glm::dvec2 pixel = middle_ + glm::dvec2(seen) / (perspective_ ? seen.z : 1.0);
    low = glm::min(low, pixel - 1.0);
    high = glm::max(high, pixel + 1.0);
  }
  if (behind == 8) return {};
  if (behind > 0 && perspective_) return {.size = size_};
  if (low.x >= size_.x || low.y >= size_.y || high.x < 1.0 || high.y < 1.0) return {};
  const glm::ivec2 origin = glm::ivec2(glm::max(low, 0.0)) & ~7;
  return {origin, glm::ivec2(glm::min(high, size_)) - origin};
}

}  // namespace volrender
