#pragma once

#include <functional>
#include <map>

#include "tests/io/samples.hpp"

/// The content of small files in each format. They share no code with the readers.
namespace volrender::test {

/// `fields` are more lines for the header.
std::string nrrd_header(const Volume& volume, const std::string& fields = "encoding: raw\nendian: little\n");
std::string metaimage_header(const Volume& volume, const std::string& fields = "ElementDataFile = LOCAL\n");
std::string vtk_header(const Volume& volume, const std::string& encoding = "BINARY");
std::string as_text(const Volume& volume);

/// With the geometry as its sform.
std::string nifti_file(const Volume& volume, int version = 1, bool big_endian = false);
std::string mrc_file(const Volume& volume);
std::string npy_header(const std::string& type, const std::string& shape, bool fortran = false);

using Cards = std::vector<std::pair<std::string, std::string>>;
std::string fits_header(const Cards& cards);
std::string fits_file(const Volume& volume, const Cards& more = {});

struct TiffOptions {
  std::string mode = "w";  ///< As libtiff takes it: "wb" is big-endian and "w8" BigTIFF
  std::string description;
  int compression = 1;
  bool tiled = false;
  int samples = 1;  ///< Neighbours along x, or along y if `separate`, become the samples of a pixel
  bool separate = false;
  int bits = 0;  ///< If not those of the type; each row of the volume is then a packed row
  float resolution = 0.0F;
};

/// A page for each slice.
std::string tiff_file(const Volume& volume, const TiffOptions& options = {});
/// Of uint8 or uint16; with `color`, three neighbours along x make a pixel.
std::string png_file(const Volume& slice, bool color = false);
/// Of uint16, with its pixels in chunks of that size.
std::string grey_png_file(const Volume& slice, std::size_t chunk_bytes, bool interlaced);
Volume slice_of(const Volume& volume, int z);

/// DICOM elements by tag: the value representation and the value.
using Dicom = std::map<std::uint32_t, std::pair<std::string, std::string>>;

/// A CT image with a frame for each slice, placed by the volume's geometry.
Dicom dicom_image(const Volume& volume, const std::string& series = "1");
std::string dicom_elements(const Dicom& elements, bool implicit = false);
std::pair<std::string, std::string> dicom_sequence(const std::vector<Dicom>& items);
std::pair<std::string, std::string> dicom_short(int value);
std::string dicom_file(const Dicom& elements);
/// The file in another transfer syntax, by GDCM.
std::string dicom_compressed(const std::string& file, const std::string& syntax_uid);

/// One way to store a volume in one file.
struct Writer {
  std::string file_name;
  std::vector<VoxelType> types;
  std::function<std::string(const Volume&)> write;
};

const std::vector<Writer>& all_writers();

}  // namespace volrender::test
