#include "renderer/io/load.hpp"

#include <algorithm>

#include "renderer/io/formats.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/stream.hpp"
#include "renderer/io/text.hpp"

namespace volrender {
namespace {

using namespace io;
using namespace std::string_view_literals;

enum class Format { dicom, fits, metaimage, mrc, nifti, npy, nrrd, png, tiff, vtk, raw };

/// The extensions of each Format, in its order.
constexpr std::array<std::string_view, 11> extensions{".dcm .dicom .ima",
                                                      ".fits .fit .fts .fz",
                                                      ".mha .mhd",
                                                      ".mrc .map .ccp4 .mrcs .rec",
                                                      ".nii .hdr",
                                                      ".npy",
                                                      ".nrrd .nhdr",
                                                      ".png",
                                                      ".tif .tiff .btf .tf8",
                                                      ".vtk",
                                                      ".raw .zraw"};

/// Forms that people have and that cannot be read, each with a way to convert it.
void refuse_known_form(const fs::path& path) {
  struct Form {
    std::string_view extensions, name, remedy;
  };
  constexpr std::array<Form, 10> forms{{
      {".vti .pvti .vtr .vts .vtu", "VTK XML", "save it from ParaView as a legacy .vtk image or as .mhd"},
      {".vdb .nvdb", "OpenVDB", "copy the grid to an array with pyopenvdb's copyToArray and save it as .npy"},
      {".zarr .n5 .zarray .zattrs", "Zarr or N5",
       "convert it with numpy.save('out.npy', zarr.open(ARRAY)[:])"},
      {".h5 .hdf5 .hdf .ims .nc", "HDF5 or netCDF",
       "convert it with numpy.save('out.npy', h5py.File(IN)[NAME])"},
      {".czi .lif .nd2 .oib .oir", "A microscope maker's format",
       "convert it with `bfconvert IN OUT.ome.tif`"},
      {".mgz .mgh .mnc", "MGH or MINC", "convert it with `nib-convert IN OUT.nii`"},
      {".mat", "MATLAB", "save the array with niftiwrite"},
      {".npz", "A NumPy archive", "unzip it and open one of the .npy files"},
      {".zip .tar .tgz .7z .bz2 .xz .zst", "An archive", "unpack it first"},
      {".jpg .jpeg .bmp", "JPEG or BMP",
       "convert the slices with `mogrify -format png` and give their folder"},
  }};
  const std::string extension = extension_of(path.has_filename() ? path : path.parent_path());
  for (const Form& form : forms) {
    if (is_one_of(extension, form.extensions)) fail("{} is not supported; {}", form.name, form.remedy);
  }
}

std::optional<Format> format_by_content(std::string_view head) {
  const auto has = [head](std::size_t offset, std::string_view magic) {
    return head.size() > offset && head.substr(offset).starts_with(magic);
  };
  if (has(128, "DICM")) return Format::dicom;  // Its preamble may be a TIFF header
  if (has(344, "n+1\0"sv) || has(4, "n+2\0"sv)) return Format::nifti;
  if (has(208, "MAP ")) return Format::mrc;
  if (has(0, "\x93NUMPY")) return Format::npy;
  if (has(0, "\x89PNG")) return Format::png;
  if (has(0, "SIMPLE  =")) return Format::fits;
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv) || has(0, "II+\0"sv) || has(0, "MM\0+"sv)) return Format::tiff;
  skip_byte_order_mark(head);
  if (head.starts_with("NRRD")) return Format::nrrd;
  if (head.starts_with("# vtk")) return Format::vtk;
  if (head.starts_with("ObjectType") || head.starts_with("NDims")) return Format::metaimage;
  return std::nullopt;
}

Format format_of(const fs::path& path, const ReadOptions& options) {
  const std::string extension = extension_of(path);
  if (File(path).size() == 0) fail("the file is empty");
  if (is_one_of(extension, extensions.back())) return Format::raw;
  const Head head = read_head(path, 1024);
  if (const auto format = format_by_content(head.bytes)) {
    constexpr std::array inflated{Format::fits, Format::mrc, Format::nifti, Format::npy};
    if (head.gzipped && std::ranges::count(inflated, *format) == 0) fail("it is gzipped; gunzip it first");
    return *format;
  }
  if (options.dims) return Format::raw;
  for (std::size_t format = 0; format < extensions.size(); ++format) {
    if (is_one_of(extension, extensions[format])) return static_cast<Format>(format);
  }
  if (extension == ".img" && fs::exists(file_of_pair(path, ".hdr"))) return Format::nifti;
  refuse_known_form(path);
  return starts_like_dicom(head.bytes) ? Format::dicom : Format::raw;
}

Volume read_folder(const fs::path& folder, const ReadOptions& options, const Progress& progress) {
  for (const char* marker : {".zarray", ".zgroup", "zarr.json"}) {
    if (fs::exists(folder / marker)) refuse_known_form("folder.zarr");
  }
  if (auto volume = read_dicom(folder, options, progress)) return std::move(*volume);
  const std::vector<fs::path> files = list_files(folder);
  if (auto volume = read_slice_files(files, progress)) return std::move(*volume);
  refuse_known_form(folder);
  if (!files.empty()) refuse_known_form(files[files.size() / 2]);
  fail("the folder holds no DICOM images and no numbered TIFF or PNG slices; name a volume file");
}

Volume read_file(const fs::path& path, const ReadOptions& options, const Progress& progress) {
  if (extension_of(path) == ".dust") return read_dust_recipe(path, progress);
  switch (format_of(path, options)) {
    case Format::dicom:
      if (auto volume = read_dicom(path, options, progress)) return std::move(*volume);
      fail("this DICOM file holds no image; give the folder of the scan");
    case Format::fits:
      return read_fits(path, progress);
    case Format::metaimage:
      return read_voxels(read_metaimage(path), progress);
    case Format::mrc:
      return read_voxels(read_mrc(path), progress);
    case Format::nifti:
      return read_voxels(read_nifti(path), progress);
    case Format::npy:
      return read_voxels(read_npy(path), progress);
    case Format::nrrd:
      return read_voxels(read_nrrd(path), progress);
    case Format::png:
      fail("this is a single 2D image, not a volume; give the folder that holds all the slices");
    case Format::tiff:
      return read_tiff(path, progress);
    case Format::vtk:
      return read_voxels(read_vtk(path), progress);
    case Format::raw:
      break;
  }
  return read_voxels(read_raw(path, options), progress);
}

void apply_options(const ReadOptions& options, Volume& volume) {
  const bool describes_raw = options.dims || options.type || options.big_endian || options.header_bytes > 0;
  if (describes_raw && !volume.format.starts_with("raw")) {
    volume.notes.push_back("the options for raw files were ignored, as this is " + volume.format);
  }
  if (options.series && volume.format != "DICOM") {
    volume.notes.push_back("the series was ignored, as this is not DICOM but " + volume.format);
  }
  if (!options.spacing) return;
  if (!is_usable(volume.geometry)) {
    volume.geometry = {};
    volume.orientation_source.clear();
  }
  set_spacing(volume, *options.spacing, "--spacing");
}

}  // namespace

Volume load_volume(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress) {
  return in_file(path, [&] {
    std::error_code unreadable;  // Opening it as a file gives the cause
    Volume volume = (fs::is_directory(path, unreadable) ? read_folder : read_file)(path, options, progress);
    apply_options(options, volume);
    if (!is_usable(volume.geometry)) {
      fail("its axes are flat or not finite; add --spacing X,Y,Z to draw it along the index axes");
    }
    return volume;
  });
}

}  // namespace volrender
