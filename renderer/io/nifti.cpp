// nifticlib supplies the headers and their arithmetic. Its file reader is not used: it reads x.nii when asked
// for x.nii.gz beside it, and cannot map the voxels.
#include <nifti2_io.h>

#include <cmath>

#include "renderer/io/formats.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/stream.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

VoxelType voxel_type(int datatype) {
  using enum VoxelType;
  constexpr std::array<std::pair<int, VoxelType>, 12> types{{{DT_UINT8, uint8},
                                                             {DT_INT8, int8},
                                                             {DT_UINT16, uint16},
                                                             {DT_INT16, int16},
                                                             {DT_UINT32, uint32},
                                                             {DT_INT32, int32},
                                                             {DT_UINT64, uint64},
                                                             {DT_INT64, int64},
                                                             {DT_FLOAT32, float32},
                                                             {DT_FLOAT64, float64},
                                                             {DT_RGB24, uint8},
                                                             {DT_RGBA32, uint8}}};
  for (const auto& [code, type] : types) {
    if (code == datatype) return type;
  }
  fail("the data type {} ({}) is not supported; save real values of up to 64 bits", datatype,
       nifti_datatype_string(datatype));
}

template <class Header>
void read_shape(const Header& header, Layout& layout) {
  const long long rank = header.dim[0];
  if (rank < 1 || rank > 7) fail("the header gives {} axes, but must give 1 to 7", rank);
  Shape shape;
  if (header.datatype == DT_RGB24 || header.datatype == DT_RGBA32) {
    shape.emplace_back(Axis::channel, header.datatype == DT_RGB24 ? 3 : 4);
    layout.volume.channel_names = color_names(static_cast<int>(shape[0].second));
  }
  for (int i = 0; i < rank; ++i) {
    const Axis axis = i < 3 ? planar[i] : i == 3 ? Axis::frame : Axis::channel;
    if (i < 3 || header.dim[i + 1] > 1) shape.emplace_back(axis, header.dim[i + 1]);
  }
  set_shape(layout, shape);
}

/// Takes the first three rows of an affine matrix to RAS, unless they span no volume.
template <class T>
bool set_affine(Volume& volume, const std::array<const T*, 3>& rows, const char* source) {
  Geometry geometry;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) geometry.axes[column][row] = rows[row][column];
    geometry.origin[row] = rows[row][3];
  }
  if (!is_usable(geometry)) return false;
  volume.geometry = geometry;
  volume.spacing_source = volume.orientation_source = source;
  set_anatomical(volume, ras_to_lps);
  return true;
}

template <class Header>
void read_meaning(const Header& header, Volume& volume) {
  const int unit = XYZT_TO_SPACE(header.xyzt_units);
  volume.unit = unit == NIFTI_UNITS_METER ? "m" : unit == NIFTI_UNITS_MICRON ? "um" : "mm";
  volume.labels = header.intent_code == NIFTI_INTENT_LABEL || header.intent_code == NIFTI_INTENT_NEURONAME;
  if (header.sform_code > 0 &&
      set_affine(volume, std::array{header.srow_x, header.srow_y, header.srow_z}, "the header's sform")) {
    return;
  }
  if (header.qform_code <= 0) return;
  const nifti_dmat44 qform =
      nifti_quatern_to_dmat44(header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x,
                              header.qoffset_y, header.qoffset_z, std::abs(header.pixdim[1]),
                              std::abs(header.pixdim[2]), std::abs(header.pixdim[3]), header.pixdim[0]);
  set_affine(volume, std::array{qform.m[0], qform.m[1], qform.m[2]}, "the header's qform");
}

fs::path header_of(const fs::path& given) {
  return extension_of(given) == ".img" ? file_of_pair(given, ".hdr") : given;
}

template <class Header>
Layout read_header(const fs::path& given, const Head& head, int version) {
  auto header = head.as<Header>();
  const bool big_endian = header.sizeof_hdr != sizeof(Header);
  if (big_endian) swap_nifti_header(&header, std::max(version, 1));
  const auto offset = static_cast<double>(header.vox_offset);
  if (!(offset >= 0.0 && offset < 0x1p53)) fail("the header puts the voxels at byte {}", offset);

  const bool one_file = version > 0 && header.magic[1] == '+';
  if (!one_file && extension_of(given) == ".nii")
    fail("its header lacks the mark of a .nii file, and may be corrupt");
  const fs::path data = one_file ? header_of(given) : file_of_pair(given, ".img");
  Layout layout = layout_after(data, one_file ? head.gzipped : is_named_gz(data),
                               std::max(static_cast<std::size_t>(offset), one_file ? sizeof(Header) + 4 : 0));
  layout.detached = data != given;
  layout.big_endian = big_endian;
  Volume& volume = layout.volume;
  volume.format = version == 0 ? "ANALYZE 7.5" : fmt::format("NIfTI-{}", version);
  volume.type = voxel_type(header.datatype);
  read_shape(header, layout);
  if (std::isnormal(header.scl_slope) && volume.channel_names.empty()) {
    volume.rescale = {header.scl_slope, std::isfinite(header.scl_inter) ? header.scl_inter : 0.0};
  }
  set_spacing(volume, glm::abs(vector_at(header.pixdim + 1)), "the header's pixdim");
  if (version > 0) read_meaning(header, volume);
  return layout;
}

}  // namespace

Layout read_nifti(const fs::path& given) {
  const Head head = read_head(header_of(given), sizeof(nifti_2_header));
  const auto first = head.as<nifti_1_header>();
  const auto has_size = [stated = static_cast<std::uint32_t>(first.sizeof_hdr)](std::uint32_t size) {
    return stated == size || __builtin_bswap32(stated) == size;
  };
  if (has_size(sizeof(nifti_2_header))) return read_header<nifti_2_header>(given, head, 2);
  if (!has_size(sizeof(nifti_1_header))) fail("not a NIfTI or ANALYZE header, or a corrupt one");
  return read_header<nifti_1_header>(given, head, NIFTI_VERSION(first) == 0 ? 0 : 1);
}

}  // namespace volrender::io
