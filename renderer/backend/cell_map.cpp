#include "renderer/backend/cell_map.hpp"

#include <algorithm>
#include <cmath>

namespace volrender {
namespace {

glm::ivec3 cells_in(const glm::ivec3& voxels, int edge) {
  return glm::max((voxels - 1 + edge - 1) / edge, 1);
}

/// How much the extinction per step may change within a cell that is crossed in strides of `steps`.
/// The figures keep pictures of scans, clouds and noise more than 50 dB from the baseline.
float change_limit(int steps, const MarchSpace& space, int edge) {
  const double voxels = steps * space.step();
  const double growth =
      std::pow(voxels, voxels > 1.0 ? 3.5 : 2.0);  // Strides of over a voxel also miss detail
  return static_cast<float>(0.024 * std::sqrt(0.5 * edge) / (steps * growth));
}

CellDemandJob demand_job(const ChannelMedium& medium, const MediumSettings& settings, const MarchSpace& space,
                         int edge, double shading, double roughness) {
  const Channel& channel = medium.channel();
  CellDemandJob job{.to_level = channel.to_level, .curve = channel.curve, .variations = medium.variations()};
  const bool fades = channel.gradient_opacity_scale != 0.0f;
  // Unlike a change of the medium, this does not grow with the cell.
  const double noise_gain = 1.7 * std::max(4.0 * roughness * roughness, 1.0) * std::sqrt(0.5 * edge);
  job.shading_change = static_cast<float>(noise_gain * std::max(shading * shading, fades ? 1.0 : 0.0));
  job.deepest_stride = settings.mode == Mode::nebula ? 1.0f : 0.25f;
  job.change_limits[0] = change_limit(4, space, edge);
  job.change_limits[1] = change_limit(2, space, edge);
  if (settings.mode == Mode::nebula) {
    // Exposure makes thin dust as bright as thick, so only relative changes count. Dust has no colours to
    // miss, and its extinction is linear in the voxels, so errors cancel along a ray.
    constexpr double leeway = 50.0;
    const double thinness = std::min(medium.curve().densest() * space.diameter() / 8.0, 1.0);
    for (float& limit : job.change_limits) limit *= static_cast<float>(leeway * thinness);
    return job;
  }
  constexpr double invisible_halvings = 1e-4;
  job.least_extinction = static_cast<float>(invisible_halvings / space.diameter());
  if (settings.interpolation == Interpolation::nearest) std::ranges::fill(job.change_limits, 0.0f);
  return job;
}

}  // namespace

int cell_edge_for(const glm::ivec3& dims, const DeviceTraits& traits) {
  // Small cells fit surfaces closely; few cells make edits quick.
  const std::size_t most_cells = traits.has_texture_units ? 16 << 20 : 4 << 20;
  int edge = traits.has_texture_units ? 2 : 4;
  while (count_of(cells_in(dims, edge)) > most_cells && edge < 8) edge *= 2;
  return edge;
}

std::size_t CellMap::bytes_for(const glm::ivec3& voxels, int edge, int channel_count) {
  return count_of(cells_in(voxels, edge)) * (channel_count * sizeof(CellRange) + 2 * sizeof(std::uint16_t));
}

CellMap::CellMap(Device& device, std::span<const Texture> values, int edge)
    : device_(device),
      grid_{.size = cells_in(values.front().size, edge),
            .edge = edge,
            .per_voxel = 1.0f / static_cast<float>(edge)} {
  const std::size_t count = count_of(grid_.size);
  for (const Texture& texture : values) {
    ranges_.push_back(device.allocate<CellRange>(count));
    device.run(CellRangeJob{grid_.size, texture, edge, ranges_.back().get()});
  }
  words_ = device.allocate<std::uint16_t>(count + 1);
  spare_ = device.allocate<std::uint16_t>(count + 1);
  grid_.words = words_.get();
}

void CellMap::mark_cells(const Media& media, const MarchSpace& space, const CellPurpose& purpose) {
  const Mode mode = media.settings().mode;
  const ToLevel& to_level = media[0].channel().to_level;
  if (mode == Mode::iso) {
    device_.run(CellCrossingJob{grid_.size, ranges_[0].get(), to_level, 0.0f, spare_.get()});
  } else if (is_projection(mode)) {
    device_.run(CellBoundJob{grid_.size, ranges_[0].get(), to_level, mode == Mode::minip, spare_.get()});
  } else {
    for (int i = 0; i < media.count(); ++i) {
      CellDemandJob job = demand_job(media[i], media.settings(), space, grid_.edge, purpose.shading,
                                     media.source(i).survey.roughness);
      job.extent = grid_.size;
      job.ranges = ranges_[i].get();
      job.adds = i > 0;
      job.words = spare_.get();
      device_.run(job);
    }
  }
}

const CellGrid& CellMap::update(const Media& media, const MarchSpace& space, const CellPurpose& purpose) {
  memo_.refresh({media.version(), purpose}, [&] {
    mark_cells(media, space, purpose);
    grid_.bound_radius = purpose.bound_radius;
    device_.run(CellSpreadJob{grid_.size, spare_.get(), words_.get(), 0, grid_.bound_radius});
    device_.run(CellSpreadJob{grid_.size, words_.get(), spare_.get(), 1, grid_.bound_radius});
    device_.run(CellSpreadJob{grid_.size, spare_.get(), words_.get(), 2, grid_.bound_radius});
  });
  return grid_;
}

}  // namespace volrender
