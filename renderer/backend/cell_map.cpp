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

int cell_edge_for(const glm::ivec3& dims, const DeviceTraits& traits, Mode mode) {
  // Small cells fit surfaces closely; few cells make edits quick. Bounds are quicker to build than demands.
  const std::size_t most_cells = traits.has_texture_units ? 16 << 20 : 4 << 20;
  int edge = traits.has_texture_units || mode == Mode::mip ? 2 : 4;
  while (count_of(cells_in(dims, edge)) > most_cells && edge < 8) edge *= 2;
  return edge;
}

int invisible_gain(const MediumCurve& curve, double brightness) {
  // Of the brightest colour: less than one level of a byte, and over 50 dB even if every pixel were so far
  // off.
  constexpr double share = 0.003;
  double steepest = 1.0, brightest = 0.0;
  for (std::size_t i = 1; i < curve.knots.size(); ++i) {
    const glm::dvec4 &low = curve.knots[i - 1].medium, &high = curve.knots[i].medium;
    const double low_alpha = 1.0 - std::exp2(-low.w), high_alpha = 1.0 - std::exp2(-high.w);
    const double change = largest(glm::abs(high - low)) * std::max(low_alpha, high_alpha) +
                          std::max({largest(low), largest(high), 1.0}) * std::abs(high_alpha - low_alpha);
    brightest = std::max({brightest, largest(low) * low_alpha, largest(high) * high_alpha});
    steepest = std::max(steepest, change / (curve.knots[i].level - curve.knots[i - 1].level));
  }
  return static_cast<int>(65535.0 * share * std::min({brightest, 1.0 / brightness, 1.0}) / steepest);
}

std::size_t CellMap::bytes_for(const glm::ivec3& voxels, int edge, int channel_count) {
  return count_of(cells_in(voxels, edge)) * (channel_count * sizeof(CellRange) + 3 * sizeof(std::uint16_t));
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
}

void CellMap::mark_cells(const Media& media, const MarchSpace& space, const CellPurpose& purpose) {
  const Mode mode = media.settings().mode;
  const ToLevel& to_level = media[0].channel().to_level;
  if (mode == Mode::iso) {
    device_.run(CellCrossingJob{grid_.size, ranges_[0].get(), to_level, spare_.get()});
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

CellGrid CellMap::spread(int bound_width, std::uint16_t* words) {
  device_.run(CellSpreadJob{grid_.size, spare_.get(), words, 0, bound_width});
  device_.run(CellSpreadJob{grid_.size, words, spare_.get(), 1, bound_width});
  device_.run(CellSpreadJob{grid_.size, spare_.get(), words, 2, bound_width});
  CellGrid grid = grid_;
  grid.words = words;
  grid.bound_width = bound_width;
  const bool at_corners = bound_width > 0 && bound_width % 2 == 0;
  grid.first_voxel = 0.5f - (at_corners ? 0.5f * static_cast<float>(grid.edge) : 0.0f);
  return grid;
}

void CellMap::update(const Media& media, const MarchSpace& space, const CellPurpose& purpose,
                     MarchParams& params) {
  constexpr int ray_width = 2;
  memo_.refresh({media.version(), purpose}, [&] {
    mark_cells(media, space, purpose);
    ray_grid_ = grid_ = spread(purpose.bound_width, words_.get());
    if (purpose.bound_width <= ray_width) return;
    if (!ray_words_) ray_words_ = device_.allocate<std::uint16_t>(count_of(grid_.size) + 1);
    mark_cells(media, space, purpose);
    ray_grid_ = spread(ray_width, ray_words_.get());
  });
  params.cells = grid_;
  const double part_voxels = 2.0 * params.view.half_part_steps * largest(space.fastest_rates());
  params.ray_cells = part_voxels <= 1.0001 * grid_.edge ? ray_grid_ : CellGrid{};
}

}  // namespace volrender
