#include "tests/io/writers.hpp"

#include <nifti2_io.h>
#include <png.h>
#include <tiffio.h>

#include <fmt/core.h>

namespace volrender::test {
namespace {

using enum VoxelType;

template <class T>
T for_type(const Volume& volume, const std::array<T, 10>& in_order_of_types) {
  return in_order_of_types[static_cast<int>(volume.type)];
}

std::string sizes(const Volume& volume) {
  return fmt::format("{} {} {}", volume.dims.x, volume.dims.y, volume.dims.z);
}

std::string padded(std::string bytes, std::size_t multiple, char filler) {
  return bytes.append((multiple - bytes.size() % multiple) % multiple, filler);
}

template <class Header>
std::string nifti_with(const Volume& volume, int version, bool big_endian) {
  Header header{};
  header.sizeof_hdr = sizeof(Header);
  header.vox_offset = sizeof(Header) + 4;
  std::memcpy(header.magic, version == 1 ? "n+1" : "n+2\0\r\n\032\n",
              version == 1 ? 4 : sizeof(header.magic));
  header.datatype = for_type<short>(volume, {2, 256, 512, 4, 768, 8, 1280, 1024, 16, 64});
  header.bitpix = static_cast<short>(8 * size_of(volume.type));
  header.dim[0] = 3;
  header.sform_code = 1;
  const std::array rows{header.srow_x, header.srow_y, header.srow_z};
  for (int i = 0; i < 3; ++i) {
    header.dim[i + 1] = volume.dims[i];
    header.pixdim[i + 1] = volume.geometry.spacing()[i];
    for (int column = 0; column < 3; ++column) rows[i][column] = volume.geometry.axes[column][i];
    rows[i][3] = volume.geometry.origin[i];
  }
  if (big_endian) swap_nifti_header(&header, version);
  return bytes_of(std::vector{header}) + std::string(4, '\0') + bytes_of(volume, big_endian);
}

void write_tiff_page(TIFF* tiff, const Volume& slice, const TiffOptions& options) {
  const int value_bytes = static_cast<int>(size_of(slice.type));
  const int bits = options.bits > 0 ? options.bits : 8 * value_bytes;
  const int row_bytes = slice.dims.x * value_bytes;
  const int height = slice.dims.y / (options.separate ? options.samples : 1);
  const char kind = name_of(slice.type)[0];
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, row_bytes * 8 / bits / (options.separate ? 1 : options.samples));
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
  TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, options.samples);
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, kind == 'u' ? 1 : kind == 'i' ? 2 : 3);
  TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, options.separate ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, options.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_COMPRESSION, options.compression);
  if (options.resolution > 0.0F) {
    for (const int tag : {TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION})
      TIFFSetField(tiff, tag, options.resolution);
  }
  std::string bytes = bytes_of(slice);
  if (!options.tiled) {
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 4);
    for (int y = 0; y < slice.dims.y; ++y) {
      TIFFWriteScanline(tiff, &bytes[std::size_t{1} * y * row_bytes], y % height, y / height);
    }
    return;
  }
  constexpr int side = 16;
  for (const int tag : {TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH}) TIFFSetField(tiff, tag, side);
  const std::size_t tile_row = std::size_t{side} * value_bytes;
  bytes.append(std::size_t{side} * row_bytes + tile_row, '\0');
  for (int y = 0; y < height; y += side) {
    for (int x = 0; x < slice.dims.x; x += side) {
      std::string tile;
      for (int row = y; row < y + side; ++row)
        tile += bytes.substr(row * row_bytes + x * value_bytes, tile_row);
      TIFFWriteTile(tiff, tile.data(), x, y, 0, 0);
    }
  }
}

std::string npy_file(const Volume& volume, bool big_endian) {
  return npy_header(
             fmt::format("{}{}{}", big_endian ? '>' : '<', name_of(volume.type)[0], size_of(volume.type)),
             fmt::format("{}, {}, {}", volume.dims.z, volume.dims.y, volume.dims.x)) +
         bytes_of(volume, big_endian);
}

std::string ome_file(const Volume& volume) {
  return tiff_file(volume,
                   {.description = fmt::format(R"(<OME><Image><Pixels DimensionOrder="XYZCT" SizeZ="{0}" )"
                                               R"(SizeC="1" PhysicalSizeX="2"><TiffData IFD="0" )"
                                               R"(PlaneCount="{0}"/></Pixels></Image></OME>)",
                                               volume.dims.z)});
}

}  // namespace

std::string nrrd_header(const Volume& volume, const std::string& fields) {
  const std::string_view type = volume.type == float32   ? "float"
                                : volume.type == float64 ? "double"
                                                         : name_of(volume.type);
  return fmt::format("NRRD0004\ntype: {}\ndimension: 3\nsizes: {}\n{}\n", type, sizes(volume), fields);
}

std::string metaimage_header(const Volume& volume, const std::string& fields) {
  const auto* type = for_type<const char*>(volume, {"UCHAR", "CHAR", "USHORT", "SHORT", "ULONG", "INT",
                                                    "ULONG_LONG", "LONG_LONG", "FLOAT", "DOUBLE"});
  return fmt::format("ObjectType = Image\nNDims = 3\nDimSize = {}\nElementType = MET_{}\n{}", sizes(volume),
                     type, fields);
}

std::string vtk_header(const Volume& volume, const std::string& encoding) {
  const auto* type =
      for_type<const char*>(volume, {"unsigned_char", "signed_char", "unsigned_short", "short",
                                     "unsigned_int", "int", "vtktypeuint64", "long", "float", "double"});
  return fmt::format(
      "# vtk DataFile Version 3.0\nA title\n{}\nDATASET STRUCTURED_POINTS\nDIMENSIONS {}\n"
      "SPACING 1 2 3\nORIGIN 4 5 6\nPOINT_DATA {}\nSCALARS v {}\nLOOKUP_TABLE default\n",
      encoding, sizes(volume), volume.value_count(), type);
}

std::string as_text(const Volume& volume) {
  std::string text;
  with_voxel_type(volume.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < volume.value_count(); ++i) {
      text +=
          fmt::format("{}{}", +reinterpret_cast<const T*>(volume.voxels.get())[i], i % 5 == 4 ? '\n' : ' ');
    }
  });
  return text;
}

std::string nifti_file(const Volume& volume, int version, bool big_endian) {
  return (version == 1 ? nifti_with<nifti_1_header> : nifti_with<nifti_2_header>)(volume, version,
                                                                                  big_endian);
}

std::string mrc_file(const Volume& volume) {
  std::string header(1024, '\0');
  const glm::ivec3 n = volume.dims;
  put<int>(header, 0,
           {n.x, n.y, n.z, for_type<int>(volume, {-1, 0, 6, 1, -1, -1, -1, -1, 2, -1}), 0, 0, 0, 10, 10, 10});
  put<float>(header, 40, {10, 20, 30, 90, 90, 90});
  put<int>(header, 64, {1, 2, 3});
  return header.replace(208, 4, "MAP ") + bytes_of(volume);
}

std::string npy_header(const std::string& type, const std::string& shape, bool fortran) {
  std::string header =
      padded(fmt::format("\x93NUMPY....{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}", type,
                         fortran ? "True" : "False", shape),
             64, ' ');
  put<std::uint16_t>(header, 6, {1, static_cast<std::uint16_t>(header.size() - 10)});
  return header;
}

std::string fits_header(const Cards& cards) {
  std::string header;
  for (const auto& [key, value] : cards) {
    header += padded(fmt::format("{:<8}= ", key) + (value[0] == '\'' ? value : fmt::format("{:>20}", value)),
                     80, ' ');
  }
  return padded(header + "END", 2880, ' ');
}

std::string fits_file(const Volume& volume, const Cards& more) {
  Cards cards{{"SIMPLE", "T"},
              {"BITPIX", std::to_string(for_type<int>(volume, {8, 8, 16, 16, 32, 32, 64, 64, -32, -64}))},
              {"NAXIS", "3"}};
  for (int i = 0; i < 3; ++i)
    cards.emplace_back(fmt::format("NAXIS{}", i + 1), std::to_string(volume.dims[i]));
  std::string data = bytes_of(volume, true);
  const std::string zero = for_type<const char*>(
      volume, {"", "-128", "32768", "", "2147483648", "", "9223372036854775808", "", "", ""});
  if (!zero.empty()) {
    cards.emplace_back("BZERO", zero);
    for (std::size_t i = 0; i < data.size(); i += size_of(volume.type)) data[i] ^= '\x80';
  }
  cards.insert(cards.end(), more.begin(), more.end());
  return fits_header(cards) + padded(data, 2880, '\0');
}

std::string tiff_file(const Volume& volume, const TiffOptions& options) {
  const TemporaryFolder folder;
  TIFF* tiff = TIFFOpen((folder / "a.tif").c_str(), options.mode.c_str());
  if (!options.description.empty()) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, options.description.c_str());
  for (int z = 0; z < volume.dims.z; ++z) {
    write_tiff_page(tiff, slice_of(volume, z), options);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  return read_file(folder / "a.tif");
}

std::string png_file(const Volume& slice, bool color) {
  png_image image{.version = PNG_IMAGE_VERSION};
  image.width = slice.dims.x / (color ? 3 : 1);
  image.height = slice.dims.y;
  image.format = (color ? PNG_FORMAT_FLAG_COLOR : 0) | (slice.type == uint16 ? PNG_FORMAT_FLAG_LINEAR : 0);
  std::size_t size = 1024 + 2 * slice.size_bytes();
  std::string bytes(size, '\0');
  png_image_write_to_memory(&image, bytes.data(), &size, 0, slice.voxels.get(), 0, nullptr);
  return bytes.substr(0, size);
}

std::string grey_png_file(const Volume& slice, std::size_t chunk_bytes, bool interlaced) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<char*>(data), size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_compression_buffer_size(png, chunk_bytes);
  png_set_IHDR(png, info, slice.dims.x, slice.dims.y, 16, PNG_COLOR_TYPE_GRAY,
               interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
  std::string pixels = bytes_of(slice, true);
  std::vector<png_bytep> rows(slice.dims.y);
  for (std::size_t y = 0; y < rows.size(); ++y)
    rows[y] = reinterpret_cast<png_bytep>(&pixels[2 * y * slice.dims.x]);
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

Volume slice_of(const Volume& volume, int z) {
  Volume slice = volume;
  slice.dims.z = 1;
  slice.voxels = {volume.voxels, volume.voxels.get() + z * slice.size_bytes()};
  slice.geometry.origin = volume.geometry.to_world({0, 0, z});
  return slice;
}

const std::vector<Writer>& all_writers() {
  const std::vector all{uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};
  const std::vector medical{uint8, uint16, int16};
  const auto dicom = [](const char* syntax) {
    return [=](const Volume& v) { return dicom_compressed(dicom_file(dicom_image(v)), syntax); };
  };
  const auto tiff = [](const TiffOptions& options) {
    return [=](const Volume& v) { return tiff_file(v, options); };
  };
  static const std::vector<Writer> writers{
      {"raw.nrrd", all,
       [](auto& v) {
         return nrrd_header(v,
                            "encoding: raw\nendian: little\nspace: RAS\n"
                            "space directions: (1,0,0) (0,2,0) (0,0,3)\nspace origin: (1,2,3)\nkinds: domain "
                            "domain domain\n") +
                bytes_of(v);
       }},
      {"gzip.nrrd", all,
       [](auto& v) { return nrrd_header(v, "encoding: gzip\nendian: big\n") + gzipped(bytes_of(v, true)); }},
      {"text.nrrd", all,
       [](auto& v) { return nrrd_header(v, "encoding: ascii\nspacings: 1 2 3\n") + as_text(v); }},
      {"raw.mha", all, [](auto& v) { return metaimage_header(v) + bytes_of(v); }},
      {"zipped.mha", all,
       [](auto& v) {
         return metaimage_header(v,
                                 "CompressedData = True\nElementSpacing = 1 2 3\n"
                                 "TransformMatrix = 1 0 0 0 1 0 0 0 1\nElementDataFile = LOCAL\n") +
                gzipped(bytes_of(v));
       }},
      {"one.nii", all, [](auto& v) { return nifti_file(v); }},
      {"two.nii", all, [](auto& v) { return nifti_file(v, 2, true); }},
      {"big.nii.gz", all, [](auto& v) { return gzipped(nifti_file(v, 1, true)); }},
      {"little.npy", all, [](auto& v) { return npy_file(v, false); }},
      {"big.npy", all, [](auto& v) { return npy_file(v, true); }},
      {"map.mrc", {int8, int16, uint16, float32}, mrc_file},
      {"map.map.gz", {int16, float32}, [](auto& v) { return gzipped(mrc_file(v)); }},
      {"binary.vtk", all, [](auto& v) { return vtk_header(v) + bytes_of(v, true); }},
      {"text.vtk", all, [](auto& v) { return vtk_header(v, "ASCII") + as_text(v); }},
      {"cube.fits", all, [](auto& v) { return fits_file(v); }},
      {"cube.fits.gz", all, [](auto& v) { return gzipped(fits_file(v)); }},
      {"strips.tif", all, tiff({})},
      {"bigtiff.tif", all, tiff({.mode = "wb8", .compression = COMPRESSION_LZW})},
      {"tiles.tif", all, tiff({.compression = COMPRESSION_ADOBE_DEFLATE, .tiled = true})},
      {"imagej.tif", all,
       tiff({.description = "ImageJ=1.54\nchannels=1\nunit=um\nspacing=2\n", .resolution = 4})},
      {"stack.ome.tif", all, ome_file},
      {"plain.dcm", medical, [](auto& v) { return dicom_file(dicom_image(v)); }},
      {"rle.dcm", medical, dicom("1.2.840.10008.1.2.5")},
      {"jpeg.dcm", medical, dicom("1.2.840.10008.1.2.4.70")},
      {"jpegls.dcm", medical, dicom("1.2.840.10008.1.2.4.80")},
      {"jpeg2000.dcm", medical, dicom("1.2.840.10008.1.2.4.90")},
  };
  return writers;
}

}  // namespace volrender::test
