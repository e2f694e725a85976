#include <algorithm>
#include <cmath>

#include <glm/trigonometric.hpp>

#include "renderer/io/convert.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/stream.hpp"

namespace volrender::io {
namespace {

/// MRC2014. Words that are not used here are left unnamed.
struct Header {
  std::array<std::int32_t, 3> extents;  ///< Columns, rows and sections
  std::int32_t mode;
  std::array<std::int32_t, 3> start;  ///< Of columns, rows and sections on the cell's grid
  std::array<std::int32_t, 3> grid;   ///< Intervals along the cell's edges
  std::array<float, 3> cell_lengths;
  std::array<float, 3> cell_degrees;
  std::array<std::int32_t, 3> edges;  ///< The cell's edge, from 1, that columns, rows and sections run along
  float min, max, mean;
  std::int32_t space_group;
  std::int32_t extended_bytes;
  std::array<std::int32_t, 14> extra;
  std::int32_t imod_stamp, imod_flags;
  std::array<std::int32_t, 9> more_extra;
  std::array<float, 3> origin;
  std::array<std::int32_t, 204> rest;
};
static_assert(sizeof(Header) == 1024);

constexpr int half_float_mode = 12;
constexpr int color_mode = 16;

/// The machine stamp is often missing or wrong. In the wrong order, small numbers become huge.
bool is_plausible(const Header& header) {
  const auto small = [](std::int32_t value) { return value >= 0 && value < 1 << 16; };
  return small(header.mode) && small(header.edges[0]) && std::ranges::any_of(header.extents, small);
}

VoxelType voxel_type(const Header& header) {
  using enum VoxelType;
  // Bytes are signed by the standard, but IMOD and older programs write unsigned ones.
  constexpr std::int32_t imod = 1146047817;
  const bool is_unsigned = header.imod_stamp == imod ? (header.imod_flags & 1) == 0 : header.max > 127.0F;
  switch (header.mode) {
    case 0:
      return is_unsigned ? uint8 : int8;
    case 1:
      return int16;
    case 2:
    case half_float_mode:
      return float32;
    case 6:
      return uint16;
    case color_mode:
      return uint8;
    default:
      fail("MRC mode {} is not supported; save real values, as in mode 2", header.mode);
  }
}

/// The directions of the cell's edges: a along x, and b in the xy plane.
glm::dmat3 cell_directions(const glm::dvec3& degrees) {
  if (degrees == glm::dvec3(90.0) || !(std::min({degrees.x, degrees.y, degrees.z}) > 0.0))
    return glm::dmat3(1.0);
  const glm::dvec3 cosines = glm::sin(glm::radians(90.0 - degrees));  // Exactly 0 for a right angle
  const double sine = std::sqrt(1.0 - cosines.z * cosines.z);
  const double y = (cosines.x - cosines.y * cosines.z) / sine;
  return {{1.0, 0.0, 0.0},
          {cosines.z, sine, 0.0},
          {cosines.y, y, std::sqrt(1.0 - cosines.y * cosines.y - y * y)}};
}

void read_geometry(const Header& header, Volume& volume) {
  constexpr std::array in_order{1, 2, 3};
  const auto edges = header.edges == std::array{0, 0, 0} ? in_order : header.edges;
  if (!std::ranges::is_permutation(edges, in_order)) {
    fail("the axis order is {} {} {}, but must have each of 1, 2 and 3", edges[0], edges[1], edges[2]);
  }
  const glm::dmat3 directions = cell_directions(vector_at(header.cell_degrees.data()));
  glm::dvec3 spacing;
  for (int i = 0; i < 3; ++i) {
    const int edge = edges[i] - 1;
    volume.geometry.axes[i] = directions[edge];
    spacing[i] = header.grid[edge] > 0 ? 1.0 * header.cell_lengths[edge] / header.grid[edge] : 0.0;
  }
  set_spacing(volume, spacing, "the header's cell");
  if (!volume.spacing_source.empty()) volume.unit = "angstrom";
  volume.orientation_source = "the header's cell and axis order";
  // Microscopy maps give an origin, and crystallographic ones their start on the grid.
  const glm::dvec3 origin = vector_at(header.origin.data());
  const bool stated = origin != glm::dvec3(0.0) && std::isfinite(origin.x + origin.y + origin.z);
  volume.geometry.origin = stated ? origin : volume.geometry.axes * vector_at(header.start.data());
}

}  // namespace

Layout read_mrc(const fs::path& path) {
  const Head head = read_head(path, sizeof(Header));
  auto header = head.as<Header>();
  const bool big_endian = !is_plausible(header);
  if (big_endian) swap_bytes(reinterpret_cast<std::byte*>(&header), sizeof(header), sizeof(std::int32_t));
  if (!is_plausible(header) || header.extended_bytes < 0) fail("not an MRC header, or a corrupt one");

  Layout layout = layout_after(path, head.gzipped, sizeof(Header) + header.extended_bytes);
  layout.big_endian = big_endian;
  layout.half_floats = header.mode == half_float_mode;
  layout.volume.format = "MRC";
  layout.volume.type = voxel_type(header);
  const auto [columns, rows, sections] = header.extents;
  constexpr int first_stack_group = 401;
  const bool stack = header.space_group >= first_stack_group &&
                     header.space_group <= first_stack_group + 229 && header.grid[2] > 0 &&
                     sections % header.grid[2] == 0;
  const int depth = checked_extent(stack ? header.grid[2] : sections);
  set_shape(layout, {{Axis::channel, header.mode == color_mode ? 3 : 1},
                     {Axis::x, columns},
                     {Axis::y, rows},
                     {Axis::z, depth},
                     {Axis::frame, sections / depth}});
  layout.volume.channel_names = color_names(layout.volume.channels);
  read_geometry(header, layout.volume);
  return layout;
}

}  // namespace volrender::io
