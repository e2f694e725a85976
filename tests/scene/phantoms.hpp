#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include <glm/geometric.hpp>

#include "renderer/volume/volume.hpp"

namespace volrender::test {

/// `value` is given each voxel's place, from -1 to 1 along each axis.
template <class T = float, class Function>
Volume phantom(const glm::ivec3& dims, const Function& value) {
  std::vector<T> values;
  for (int z = 0; z < dims.z; ++z) {
    const double pz = (2.0 * z + 1) / dims.z - 1;
    for (int y = 0; y < dims.y; ++y) {
      const double py = (2.0 * y + 1) / dims.y - 1;
      for (int x = 0; x < dims.x; ++x) {
        values.push_back(static_cast<T>(value(glm::dvec3((2.0 * x + 1) / dims.x - 1, py, pz))));
      }
    }
  }
  return make_volume(dims, std::move(values));
}

/// Three soft balls of unlike size and brightness, from 0 to 250: no mirror image of it is the same.
inline double three_balls(const glm::dvec3& p) {
  const auto ball = [&p](double x, double y, double z, double radius) {
    const double squared = (p.x - x) * (p.x - x) + (p.y - y) * (p.y - y) + (p.z - z) * (p.z - z);
    return std::exp(-squared / (radius * radius));
  };
  return std::fmin(250.0, 240 * ball(-0.25, 0.1, -0.2, 0.45) + 200 * ball(0.5, -0.3, 0.1, 0.25) +
                              150 * ball(-0.1, -0.3, 0.6, 0.2));
}

}  // namespace volrender::test
