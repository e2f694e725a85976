#include "tools/speed/enlarge.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

namespace volrender {
namespace {

struct Neighbours {
  std::size_t low, high;
  float fraction;
};

std::vector<Neighbours> neighbours_along(int size, int factor) {
  std::vector<Neighbours> all;
  for (int i = 0; i < size * factor; ++i) {
    const double at = std::clamp((i + 0.5) / factor - 0.5, 0.0, size - 1.0);
    const auto low = static_cast<std::size_t>(at);
    all.push_back({low, std::min<std::size_t>(low + 1, size - 1), static_cast<float>(at - std::floor(at))});
  }
  return all;
}

float mix(float a, float b, float fraction) { return a + (b - a) * fraction; }

template <class T>
void interpolate(const T* from, const glm::ivec3& dims, int factor, T* to) {
  const auto xs = neighbours_along(dims.x, factor), ys = neighbours_along(dims.y, factor),
             zs = neighbours_along(dims.z, factor);
  tbb::parallel_for(std::size_t{0}, ys.size() * zs.size(), [&](std::size_t row) {
    const Neighbours &y = ys[row % ys.size()], &z = zs[row / ys.size()];
    std::vector<float> line(dims.x);
    for (int x = 0; x < dims.x; ++x) {
      const auto in_slice = [&](std::size_t slice) {
        const auto value = [&](std::size_t at) {
          return static_cast<float>(from[(slice * dims.y + at) * dims.x + x]);
        };
        return mix(value(y.low), value(y.high), y.fraction);
      };
      line[x] = mix(in_slice(z.low), in_slice(z.high), z.fraction);
    }
    std::ranges::transform(xs, to + row * xs.size(), [&](const Neighbours& x) {
      const float value = mix(line[x.low], line[x.high], x.fraction);
      return static_cast<T>(std::is_integral_v<T> ? value + std::copysign(0.5f, value) : value);
    });
  });
}

}  // namespace

Volume enlarged(const Volume& volume, int factor) {
  Volume large = volume;
  large.dims *= factor;
  large.channels = large.frames = 1;
  large.geometry = {volume.geometry.to_world(glm::dvec3(0.5 / factor - 0.5)),
                    volume.geometry.axes / (1.0 * factor)};
  const std::shared_ptr<std::byte[]> voxels(new std::byte[large.size_bytes()]);
  with_voxel_type(volume.type, [&]<class T>(T) {
    interpolate(reinterpret_cast<const T*>(volume.voxels.get()), volume.dims, factor,
                reinterpret_cast<T*>(voxels.get()));
  });
  large.voxels = {voxels, voxels.get()};
  return large;
}

}  // namespace volrender
