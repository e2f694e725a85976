#pragma once

#include <array>
#include <vector>

#include "renderer/io/file.hpp"
#include "renderer/io/load.hpp"

namespace volrender::io {

enum class Encoding { raw, deflate, text };
/// What to make of data after the last value.
enum class Surplus { refused, noted, expected };
enum class Axis { x, y, z, channel, frame };

/// The axes of stored values, fastest first.
using AxisOrder = std::array<Axis, 5>;
inline constexpr AxisOrder planar{Axis::x, Axis::y, Axis::z, Axis::channel, Axis::frame};
inline constexpr AxisOrder interleaved{Axis::channel, Axis::x, Axis::y, Axis::z, Axis::frame};

/// What a header says: the volume but for its voxels, and where and how they are stored.
struct Layout {
  Volume volume;
  std::vector<fs::path> files;  ///< Each holds an equal share of the values
  bool detached = false;        ///< The files are not the one that the user named
  Encoding encoding = Encoding::raw;
  std::size_t offset = 0;      ///< Bytes before the encoded data, in each file
  std::size_t skip_lines = 0;  ///< Lines after the offset and before the encoded data
  std::size_t skip_bytes = 0;  ///< Decoded bytes before the values
  bool at_end = false;         ///< The values end the decoded data, whatever comes before them
  Surplus surplus = Surplus::noted;
  bool big_endian = false;
  bool half_floats = false;  ///< Stored in 16 bits, and widened to the volume's float32
  bool flip_sign = false;    ///< The highest bit of each big-endian value is stored inverted
  AxisOrder order = planar;
};

/// For values that follow `header_bytes` in a file that may be gzipped as a whole.
Layout layout_after(const fs::path& path, bool gzipped, std::size_t header_bytes);

/// Stored axes with their extents, fastest first. Each axis may be named once.
using Shape = std::vector<std::pair<Axis, long long>>;

/// Sets the volume's extents and their order. Axes that are not named have the extent 1.
void set_shape(Layout& layout, const Shape& shape);

/// Names the axes of an array that has nothing but extents, given fastest first.
Shape guess_shape(const std::vector<long long>& extents);

/// Maps the voxels where they can be used as they lie, and otherwise decodes them.
Volume read_voxels(const Layout& layout, const Progress& progress);

/// A count from a header as an int. Refuses one that is not positive or is past the limit.
int checked_extent(long long extent);

/// Refuses a single 2D image, and a size that overflows.
void check_shape(const Volume& volume);

}  // namespace volrender::io
