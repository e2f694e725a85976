#pragma once

// Small volumes and scenes whose pictures can be worked out by hand.

#include <cmath>
#include <functional>

#include "renderer/scene/scene.hpp"
#include "renderer/volume/volume.hpp"

namespace volrender::test {

/// `value` is given each voxel's index.
template <class T = float>
Volume volume_by_index(const glm::ivec3& dims, const std::function<double(int, int, int)>& value,
                       const glm::dvec3& spacing = glm::dvec3(1.0)) {
  std::vector<T> values;
  values.reserve(std::size_t{1} * dims.x * dims.y * dims.z);
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) values.push_back(static_cast<T>(value(x, y, z)));
    }
  }
  Volume volume = make_volume(dims, std::move(values));
  for (int axis = 0; axis < 3; ++axis) volume.geometry.axes[axis][axis] = spacing[axis];
  return volume;
}

Volume constant_volume(const glm::ivec3& dims, const glm::dvec3& spacing = glm::dvec3(1.0));

/// A noisy head in Hounsfield units: air, soft tissue, a thin skull and dense specks.
Volume ct_phantom(int side = 48);

/// The opacity of one unit of length with that extinction.
inline double opacity_of(double extinction) { return 1.0 - std::exp(-extinction); }

/// Unlit, orthographic and never stopped early. `side` points from the volume's centre to the camera.
Scene scene_of(const Volume& volume, std::vector<TransferPoint> points,
               const glm::dvec3& side = {0.0, 0.0, 1.0});

/// White, with one extinction per unit of length everywhere.
Scene haze_of(const Volume& volume, double extinction, const glm::dvec3& side = {0.0, 0.0, 1.0});

struct NamedScene {
  std::string name;
  Scene scene;
};

/// Perspective views of ct_phantom in every mode and lighting that the marcher draws, with and without
/// clipping.
std::vector<NamedScene> ct_scenes(const Volume& volume);

}  // namespace volrender::test
