#include "renderer/volume/volume.hpp"

#include <algorithm>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace volrender {

glm::dvec3 Geometry::to_world(const glm::dvec3& index) const { return origin + axes * index; }

glm::dvec3 Geometry::to_index(const glm::dvec3& world) const { return glm::inverse(axes) * (world - origin); }

glm::dvec3 Geometry::spacing() const {
  return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

double Geometry::smallest_spacing() const {
  const glm::dvec3 lengths = spacing();
  return std::min({lengths.x, lengths.y, lengths.z});
}

double Field::value(const glm::ivec3& index) const {
  const std::size_t offset = (std::size_t{1} * index.z * dims.y + index.y) * dims.x + index.x;
  return with_voxel_type(type, [&]<class T>(T) {
    return rescale.apply(static_cast<double>(reinterpret_cast<const T*>(voxels)[offset]));
  });
}

Field Volume::field(int channel, int frame) const {
  Field result{voxels.get(), dims, type, rescale};
  result.voxels += (std::size_t{1} * frame * channels + channel) * result.count() * size_of(type);
  return result;
}

glm::dvec3 Volume::center() const { return geometry.to_world((glm::dvec3(dims) - 1.0) / 2.0); }

double Volume::radius() const {
  double longest_diagonal = 0.0;
  for (const double y : {-1.0, 1.0}) {
    for (const double z : {-1.0, 1.0}) {
      const glm::dvec3 diagonal = geometry.axes * (glm::dvec3(dims) * glm::dvec3(1.0, y, z));
      longest_diagonal = std::max(longest_diagonal, glm::length(diagonal));
    }
  }
  return longest_diagonal / 2.0;
}

}  // namespace volrender
