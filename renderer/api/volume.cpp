#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "renderer/api/state.hpp"
#include "renderer/volume/describe.hpp"

namespace volrender::api {
namespace {

void check(std::span<const std::byte> voxels, VoxelType type, const Grid& grid) {
  if (std::ranges::min(grid.dims) < 1 || grid.channels < 1) {
    throw Error("a volume's dims and channels must be positive");
  }
  // As a double, the product cannot wrap around.
  const double bytes =
      static_cast<double>(size_of(type)) * grid.dims[0] * grid.dims[1] * grid.dims[2] * grid.channels;
  if (bytes != static_cast<double>(voxels.size())) {
    throw Error(fmt::format("{} voxels of {} x {} take {:.0f} bytes, but {} were given",
                            fmt::join(grid.dims, "x"), grid.channels, name_of(type), bytes, voxels.size()));
  }
  if (reinterpret_cast<std::uintptr_t>(voxels.data()) % size_of(type) != 0) {
    throw Error(fmt::format("the voxels are not aligned for {}", name_of(type)));
  }
  if (!std::ranges::all_of(grid.spacing, [](double x) { return x > 0.0 && std::isfinite(x); }) ||
      !std::ranges::all_of(grid.origin, [](double x) { return std::isfinite(x); })) {
    throw Error("a volume's spacing must be positive and finite, and its origin finite");
  }
}

}  // namespace

Volume Volume::load(const std::filesystem::path& path) {
  return Volume(std::make_shared<State>(State{std::make_shared<volrender::Volume>(load_volume(path)), path}));
}

Volume Volume::wrap(std::span<const std::byte> voxels, const std::string& type, const Grid& grid) {
  const std::optional<VoxelType> voxel_type = parse_voxel_type(type);
  if (!voxel_type) throw Error(fmt::format("'{}' is not a voxel type such as uint16 or float32", type));
  check(voxels, *voxel_type, grid);

  const auto volume = std::make_shared<volrender::Volume>();
  volume->channels = grid.channels;
  volume->type = *voxel_type;
  volume->voxels = {voxels.data(), [](const std::byte* /*borrowed*/) {}};
  volume->format = "memory";
  volume->spacing_source = "the caller";
  for (int axis = 0; axis < 3; ++axis) {
    volume->dims[axis] = grid.dims[axis];
    volume->geometry.axes[axis][axis] = grid.spacing[axis];
    volume->geometry.origin[axis] = grid.origin[axis];
  }
  return Volume(std::make_shared<State>(State{volume}));
}

std::string Volume::info() const { return describe_as_json(*state_->volume); }

}  // namespace volrender::api
