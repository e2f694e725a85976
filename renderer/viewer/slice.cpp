#include "renderer/viewer/slice.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

namespace volrender::viewer {
namespace {

bool inside(const glm::dvec3& index, const glm::ivec3& dims) {
  return glm::all(glm::greaterThanEqual(index, glm::dvec3(-0.5))) &&
         glm::all(glm::lessThan(index, glm::dvec3(dims) - 0.5));
}

template <class T>
double interpolate(const T* voxels, const glm::ivec3& dims, glm::dvec3 index, Interpolation interpolation) {
  index = glm::clamp(index, glm::dvec3(0.0), glm::dvec3(dims - 1));
  const auto at = [&](int x, int y, int z) {
    return static_cast<double>(voxels[(static_cast<std::size_t>(z) * dims.y + y) * dims.x + x]);
  };
  if (interpolation == Interpolation::nearest) {
    const glm::ivec3 nearest(index + 0.5);
    return at(nearest.x, nearest.y, nearest.z);
  }
  const glm::ivec3 low(index);
  const glm::ivec3 high = glm::min(low + 1, dims - 1);
  const glm::dvec3 part = index - glm::dvec3(low);
  const auto row = [&](int y, int z) { return glm::mix(at(low.x, y, z), at(high.x, y, z), part.x); };
  const auto layer = [&](int z) { return glm::mix(row(low.y, z), row(high.y, z), part.y); };
  return glm::mix(layer(low.z), layer(high.z), part.z);
}

void add_layer(const Volume& volume, const SliceRequest& request, const SliceLayer& layer, Picture& picture) {
  const SlicePlane& plane = request.plane;
  const Field field = volume.field(layer.channel, request.frame);
  const glm::dvec3 first = volume.geometry.to_index(plane.to_world({0.5, 0.5}));
  const glm::dvec3 right = volume.geometry.to_index(plane.to_world({1.5, 0.5})) - first;
  const glm::dvec3 down = volume.geometry.to_index(plane.to_world({0.5, 1.5})) - first;
  with_voxel_type(field.type, [&](auto zero) {
    const auto* voxels = reinterpret_cast<const decltype(zero)*>(field.voxels);
    std::uint8_t* pixel = picture.rgba.data();
    for (int y = 0; y < plane.size.y; ++y) {
      for (int x = 0; x < plane.size.x; ++x, pixel += 4) {
        const glm::dvec3 index = first + right * static_cast<double>(x) + down * static_cast<double>(y);
        if (!inside(index, field.dims)) continue;
        const double value =
            field.rescale.apply(interpolate(voxels, field.dims, index, request.interpolation));
        const double level = (value - layer.low) / (layer.high - layer.low);
        const glm::dvec3 light = layer.tint * (level > 0.0 ? 255.0 * std::min(level, 1.0) : 0.0);
        for (int c = 0; c < 3; ++c)
          pixel[c] = static_cast<std::uint8_t>(std::min(pixel[c] + light[c] + 0.5, 255.0));
        pixel[3] = 255;
      }
    }
  });
}

}  // namespace

glm::dvec3 SlicePlane::to_world(const glm::dvec2& pixel) const {
  const glm::dvec2 offset = pixel - glm::dvec2(size) / 2.0;
  return center + offset.x * right + offset.y * down;
}

glm::dvec2 SlicePlane::to_pixel(const glm::dvec3& world) const {
  const glm::dvec2 offset(glm::dot(world - center, right), glm::dot(world - center, down));
  return offset / glm::dot(right, right) + glm::dvec2(size) / 2.0;
}

SlicePlane slice_plane(const Volume& volume, int axis, const glm::dvec3& cursor, glm::ivec2 size, double zoom,
                       const glm::dvec3& focus) {
  glm::dvec3 extent(0.0);
  for (int i = 0; i < 3; ++i)
    extent += glm::abs(volume.geometry.axes[i]) * static_cast<double>(volume.dims[i]);
  const int horizontal = axis == 0 ? 1 : 0;
  const int vertical = axis == 2 ? 1 : 2;
  const double pixel = std::max(extent[horizontal] / size.x, extent[vertical] / size.y) / zoom;

  SlicePlane plane{size, glm::mix(focus, volume.center(), 1.0 / zoom)};
  plane.center[axis] = cursor[axis];
  plane.right[horizontal] = pixel;
  plane.down[vertical] = axis == 2 && volume.anatomical ? pixel : -pixel;
  return plane;
}

Picture draw_slice(const Volume& volume, const SliceRequest& request) {
  const glm::ivec2 size = request.plane.size;
  Picture picture{size, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
  for (const SliceLayer& layer : request.layers) add_layer(volume, request, layer, picture);
  return picture;
}

std::optional<glm::ivec3> voxel_at(const Volume& volume, const glm::dvec3& world) {
  const glm::dvec3 index = volume.geometry.to_index(world);
  return inside(index, volume.dims) ? std::optional(glm::min(glm::ivec3(index + 0.5), volume.dims - 1))
                                    : std::nullopt;
}

std::string describe_point(const Volume& volume, const Scene& scene, const glm::dvec3& world) {
  const std::optional<glm::ivec3> voxel = voxel_at(volume, world);
  if (!voxel) return {};
  std::string values;
  for (const Transfer& transfer : scene.transfers) {
    const double value = volume.field(transfer.channel, scene.frame).value(*voxel);
    values += fmt::format("{}{:.7g}", values.empty() ? "" : ", ", value);
  }
  const auto coordinate = [&](int axis) {
    if (!volume.anatomical) return fmt::format("{:.5g}", world[axis]);
    return fmt::format("{} {:.1f}", (world[axis] < 0.0 ? "RAI" : "LPS")[axis], std::abs(world[axis]));
  };
  return fmt::format("Value {}{}   ·   at {}, {}, {} {}   ·   voxel {}, {}, {}", values,
                     volume.modality == Modality::ct ? " HU" : "", coordinate(0), coordinate(1),
                     coordinate(2), volume.unit, voxel->x, voxel->y, voxel->z);
}

}  // namespace volrender::viewer
