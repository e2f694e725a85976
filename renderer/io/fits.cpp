#include <algorithm>
#include <cmath>

#include "renderer/io/fits_header.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/module.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/stream.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

struct Cube : FitsHeader {
  explicit Cube(std::string_view bytes) {
    VOLRENDER_MODULE_FUNCTION("fits", volrender_read_fits_header)(bytes, *this);
  }

  double number(const std::string& key, double otherwise) const {
    std::string value = text(key);  // CFITSIO's own conversion depends on the locale
    std::ranges::replace(value, 'D', 'E');
    return value.empty() ? otherwise : parse_numbers(value, 1, key)[0];
  }
};

/// FITS stores unsigned integers, and signed bytes, as the other kind with an offset of half their range.
void read_type(const Cube& cube, Layout& layout) {
  Volume& volume = layout.volume;
  const int bits = static_cast<int>(cube.number("BITPIX", 8.0));
  volume.rescale = {cube.number("BSCALE", 1.0), cube.number("BZERO", 0.0)};
  layout.flip_sign = bits > 0 && volume.rescale.slope == 1.0 &&
                     volume.rescale.intercept == (bits == 8 ? -128.0 : std::ldexp(1.0, bits - 1));
  if (layout.flip_sign) volume.rescale = {};
  const char kind = bits < 0 ? 'f' : (bits == 8) != layout.flip_sign ? 'u' : 'i';
  const auto type = parse_voxel_type(fmt::format("{}{}", kind, std::abs(bits)));
  if (!type || !std::isnormal(volume.rescale.slope)) fail("the header's BITPIX or BSCALE is not valid");
  volume.type = *type;
}

/// How far one step along the file's axis `n` goes in the world; 0 if that is not stated. A CD matrix
/// replaces CDELT, and a PC matrix multiplies it. Either may turn the first three axes.
double pixel_length(const Cube& cube, int n) {
  double by_cd = 0.0;
  double by_pc = 0.0;
  for (int world = 1; world <= std::max(n, 3); ++world) {
    const double pc = cube.number(fmt::format("PC{}_{}", world, n), NAN);
    const double scale = cube.number(fmt::format("CDELT{}", world), std::isnan(pc) ? 0.0 : 1.0);
    by_pc = std::hypot(by_pc, scale * (!std::isnan(pc) ? pc : world == n ? 1.0 : 0.0));
    by_cd = std::hypot(by_cd, cube.number(fmt::format("CD{}_{}", world, n), 0.0));
  }
  return by_cd > 0.0 ? by_cd : by_pc;
}

void read_axes(const Cube& cube, Layout& layout) {
  Shape shape;
  std::array<std::string, 3> units;
  glm::dvec3 spacing(0.0);
  const int rank = static_cast<int>(cube.number("NAXIS", 0.0));
  for (int n = 1; n <= rank; ++n) {
    const auto key = [n](const char* name) { return name + std::to_string(n); };
    const auto extent = static_cast<long long>(std::min(cube.number(key("NAXIS"), 0.0), 0x1p62));
    if (n > 2 && extent == 1) continue;  // Radio cubes often have one polarisation, before or after frequency
    const int i = static_cast<int>(shape.size());
    const std::string type = cube.text(key("CTYPE"));
    shape.emplace_back(i < 3 ? planar[i] : type == "STOKES" ? Axis::channel : Axis::frame, extent);
    if (i >= 3) continue;
    spacing[i] = pixel_length(cube, n);
    units[i] = cube.text(key("CUNIT"));
    if (!units[i].empty()) continue;
    if (is_one_of(type.substr(0, 4), "RA-- DEC- GLON GLAT ELON ELAT")) units[i] = "deg";
    if (units[i].empty() && units[0] == "deg") units[i] = type.empty() ? "planes" : type;
  }
  set_shape(layout, shape);
  // Only lengths count: right ascension falls to the right, and the sky must not be mirrored for it.
  set_spacing_in_units(layout.volume, spacing, units, "the header's CDELT or CD");
}

/// Integers have no NaN, so a volume that has the `blank` value becomes one of floats.
void clear_blanks(Volume& volume, double blank) {
  with_voxel_type(volume.type, [&]<class T>(T) {
    const T* stored = reinterpret_cast<const T*>(volume.voxels.get());
    const T* end = stored + volume.value_count();
    const auto is_blank = [&](T value) { return static_cast<double>(value) == blank; };
    if (std::is_floating_point_v<T> || std::none_of(stored, end, is_blank)) return;
    const auto floats = allocate(volume.value_count() * sizeof(float));
    std::transform(stored, end, reinterpret_cast<float*>(floats.get()),
                   [&](T value) { return is_blank(value) ? NAN : static_cast<float>(value); });
    volume.voxels = floats;
    volume.type = VoxelType::float32;
  });
}

}  // namespace

Volume read_fits(const fs::path& path, const Progress& progress) {
  constexpr std::size_t most_inflated_header = std::size_t{4} << 20;
  const File file(path);
  const bool gzipped = read_head(path, 1).gzipped;
  const std::string inflated = gzipped ? read_head(path, most_inflated_header).bytes : "";
  const auto mapped = file.map();
  const Cube cube(gzipped ? inflated
                          : std::string_view(reinterpret_cast<const char*>(mapped.get()), file.size()));

  Layout layout = layout_after(path, gzipped, cube.data_offset);
  layout.surplus = Surplus::expected;
  layout.big_endian = true;
  layout.volume.format = "FITS";
  read_type(cube, layout);
  read_axes(cube, layout);
  Volume volume = read_voxels(layout, progress);
  const double blank = cube.number("BLANK", NAN) + (layout.flip_sign ? cube.number("BZERO", 0.0) : 0.0);
  if (!std::isnan(blank)) clear_blanks(volume, blank);
  return volume;
}

}  // namespace volrender::io
