#include "renderer/backend/brick_plan.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "renderer/backend/cell_map.hpp"
#include "renderer/backend/pack_store.hpp"
#include "renderer/volume/error.hpp"
#include "renderer/volume/host_memory.hpp"

namespace volrender {
namespace {

/// One is drawn while the next is filled.
constexpr std::size_t fewest_bricks = 2;

class Costs {
 public:
  Costs(const DeviceTraits& traits, const Media& media, bool counts_in_place)
      : traits_(traits), media_(media), counts_in_place_(counts_in_place) {}

  std::size_t brick_bytes(const glm::ivec3& size, int cell_edge) const {
    std::size_t bytes = CellMap::bytes_for(size, cell_edge, media_.count());
    for (int i = 0; i < media_.count(); ++i) {
      const Source& source = media_.source(i);
      if (!counts_in_place_ && is_used_in_place(traits_, source.texels, source.survey.field, {{}, size}))
        continue;
      bytes += texture_bytes(size, source.texels.format);
    }
    return bytes;
  }

  std::size_t gradient_bytes(const glm::ivec3& size) const {
    return texture_bytes(size, TexelFormat::half4) * media_.count();
  }

  /// The largest box that a texture can hold.
  glm::ivec3 largest_texture(const glm::ivec3& dims, int halo) const {
    glm::ivec3 size = glm::min(dims, traits_.largest_texture_side);
    const int texel = media_.widest_texel_bytes();
    const std::size_t slices = traits_.largest_texture_bytes / (std::size_t{1} * size.x * size.y * texel);
    size.z = static_cast<int>(
        std::min<std::size_t>(size.z, std::max<std::size_t>(slices, 4 * std::size_t{1} * halo)));
    return size;
  }

 private:
  /// A GPU gives memory in large pages, which small textures share.
  std::size_t texture_bytes(const glm::ivec3& size, TexelFormat format) const {
    constexpr std::size_t page = 2 << 20;
    const std::size_t bytes = count_of(size) * texel_bytes(format);
    return traits_.has_texture_units && bytes > page / 2 ? (bytes + page - 1) / page * page : bytes;
  }

  const DeviceTraits& traits_;
  const Media& media_;
  bool counts_in_place_;
};

/// A share of a limit is kept for frames, star light and the driver's own use of a GPU.
constexpr std::size_t reserve_share = 10;
constexpr std::size_t largest_reserve = 1 << 30;

}  // namespace

std::string size_text(std::size_t bytes) {
  return bytes < (4 << 20) ? fmt::format("{}K", (bytes + 1023) >> 10)
                           : fmt::format("{}M", (bytes + (1 << 20) - 1) >> 20);
}

std::size_t room_for_volume(const Device& device, const RendererOptions& options) {
  const std::size_t limit = options.memory_limit_bytes.value_or(SIZE_MAX);
  return std::min(limit - std::min(limit / reserve_share, largest_reserve), device.free_bytes() / 20 * 17);
}

BrickPlan plan_bricks(const Device& device, const RendererOptions& options, const Media& media, int halo) {
  const DeviceTraits& traits = device.traits();
  const glm::ivec3 dims = media.source(0).survey.field.dims;
  const VoxelBox drawn = drawn_box(dims, options.part);
  const std::size_t room = room_for_volume(device, options);
  const Costs costs(traits, media, options.memory_limit_bytes.has_value());
  const auto limit_for = [](std::size_t bytes) {
    return bytes + std::min(bytes / (reserve_share - 1) + 1, largest_reserve);
  };

  const glm::ivec3 largest = costs.largest_texture(dims, halo);
  const glm::ivec3 size = BrickLayout::stored_size(dims, drawn, halo, largest);
  BrickPlan plan{.layout = {dims, drawn, halo, largest},
                 .cell_edge = cell_edge_for(dims, traits, media.settings().mode)};
  plan.capacity = plan.layout.places().size();
  const std::size_t bytes = plan.capacity * costs.brick_bytes(size, plan.cell_edge);
  plan.whole_bytes = limit_for(bytes);
  plan.gradients_fit = traits.has_texture_units && bytes + plan.capacity * costs.gradient_bytes(size) <= room;
  if (bytes <= room) return plan;

  // Larger bricks waste less on halos and launches; smaller ones leave out more empty space. These edges fill
  // a GPU's texture tiles.
  constexpr std::array edges{192, 128, 64, 32, 16};
  constexpr std::size_t wanted_bricks = 8;
  plan.cell_edge = std::max(plan.cell_edge, 4);
  std::size_t brick_bytes = 0;
  int edge = 0;
  for (const int next : edges) {
    edge = std::max(next, 4 * halo);
    brick_bytes =
        costs.brick_bytes(BrickLayout::stored_size(dims, drawn, halo, glm::ivec3(edge)), plan.cell_edge);
    if (wanted_bricks * brick_bytes <= room) break;
  }
  // Beyond this many, a frame would take hours.
  constexpr double most_bricks = 1 << 20;
  const double core_voxels = std::pow(edge - 2 * halo, 3);
  if (fewest_bricks * brick_bytes > room ||
      static_cast<double>(count_of(drawn.size())) / core_voxels > most_bricks) {
    const int least_core =
        static_cast<int>(std::cbrt(static_cast<double>(count_of(drawn.size())) / most_bricks));
    const int needed_edge = std::max(2 * least_core + 4 * halo, edges.back());
    const std::size_t count = least_core > 0 && needed_edge > edges.back() ? wanted_bricks : fewest_bricks;
    const std::size_t needed =
        std::min(count * costs.brick_bytes(glm::ivec3(needed_edge), plan.cell_edge), bytes);
    throw Error(
        fmt::format("Drawing this volume needs {} of memory or more. Raise --memory-limit, or free some.",
                    size_text(limit_for(needed))));
  }
  plan.layout = {dims, drawn, halo, glm::ivec3(edge)};
  const std::size_t store_bytes =
      PackStore::device_bytes(plan.layout.places().front().stored.size(), media.widest_texel_bytes());
  const bool packs =
      traits.has_texture_units && edge <= PackStore::longest_side && wanted_bricks * brick_bytes <= room;
  plan.capacity = (room - (packs ? store_bytes : 0)) / brick_bytes;
  // Packs are locked in memory, so they get only a small share of the volume's size and of the host.
  if (packs) plan.host_pack_bytes = std::min({bytes / 5, room / 2, host_memory_bytes() / 8});
  return plan;
}

}  // namespace volrender
