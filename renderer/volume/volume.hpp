#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include "renderer/volume/voxel_type.hpp"

namespace volrender {

/// Where the voxels lie in the right-handed world. Anatomical volumes are in LPS.
struct Geometry {
  glm::dvec3 origin{0.0};  ///< The centre of the first voxel
  glm::dmat3 axes{1.0};    ///< Column i leads from a voxel to its neighbour along index i

  glm::dvec3 to_world(const glm::dvec3& index) const;
  glm::dvec3 to_index(const glm::dvec3& world) const;
  glm::dvec3 spacing() const;
  double smallest_spacing() const;
};

/// value = stored * slope + intercept
struct Rescale {
  double slope = 1.0;
  double intercept = 0.0;

  double apply(double stored) const { return stored * slope + intercept; }
};

/// One channel of one time frame: a view of a Volume's voxels.
struct Field {
  const std::byte* voxels = nullptr;
  glm::ivec3 dims{0};
  VoxelType type = VoxelType::uint8;
  Rescale rescale;

  std::size_t count() const { return std::size_t{1} * dims.x * dims.y * dims.z; }
  /// The rescaled value of one voxel. For probes: loops over voxels use with_voxel_type.
  double value(const glm::ivec3& index) const;
};

enum class Modality { unknown, ct, mr };

/// Voxels and what the file said about them. Never changed once it is shared.
struct Volume {
  glm::ivec3 dims{0};
  int channels = 1;
  int frames = 1;
  VoxelType type = VoxelType::uint8;
  Rescale rescale;
  /// In native byte order and aligned for `type`; x varies fastest, then y, z, channel and frame.
  /// The memory may be a mapped file.
  std::shared_ptr<const std::byte> voxels;

  Geometry geometry;
  std::string unit;         ///< Of length, such as "mm"; empty if unknown
  bool anatomical = false;  ///< Whether the world axes are the patient's left, posterior and superior
  Modality modality = Modality::unknown;
  bool labels = false;  ///< Whether the file says that its values are labels; see also looks_like_labels
  std::vector<std::string> channel_names;  ///< One for each channel, or none

  std::string format;              ///< Such as "NRRD"
  std::string spacing_source;      ///< The part of the file, or the option; empty if the spacing is a guess
  std::string orientation_source;  ///< Empty if the index axes were simply taken for the world's
  std::vector<std::string> notes;  ///< What the user should be told about the reading, a line each

  Field field(int channel = 0, int frame = 0) const;
  std::size_t value_count() const { return field().count() * channels * frames; }
  std::size_t size_bytes() const { return value_count() * size_of(type); }
  /// The middle of the box, which reaches half a voxel beyond the outermost centres.
  glm::dvec3 center() const;
  /// The radius of the sphere about center() that holds the box.
  double radius() const;
};

/// A volume with unit spacing that owns `values`.
template <class T>
Volume make_volume(const glm::ivec3& dims, std::vector<T> values) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  Volume volume;
  volume.dims = dims;
  volume.type = voxel_type_of<T>();
  volume.voxels = {owner, reinterpret_cast<const std::byte*>(owner->data())};
  return volume;
}

}  // namespace volrender
