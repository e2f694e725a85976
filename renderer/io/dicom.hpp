#pragma once

#include <array>

#include "renderer/io/slices.hpp"

namespace volrender::io {

/// Text that can be copied between processes as bytes.
using ShortText = std::array<char, 72>;

/// One 2D image of a DICOM file.
struct DicomFrame {
  std::size_t file = 0;  ///< Index into the files that were scanned
  int index = 0;         ///< Among the file's frames
  int file_frames = 1;
  ShortText series_uid{}, instance_uid{}, description{}, modality{}, photometric{}, transfer_syntax{};
  double series_number = 0.0;
  double instance_number = 0.0;
  double time_order = 0.0;  ///< Orders images of the same place
  bool mosaic = false;
  std::array<char, 160> problem{};  ///< If set, the file cannot be read, and only its series is known

  SliceFormat format;
  int bits_stored = 0;
  int lowest_bit = 0;  ///< Of the stored ones
  bool compressed = false;
  bool big_endian = false;
  bool separate_samples = false;  ///< All of one colour comes before the next
  std::size_t pixel_offset = 0;   ///< Of the file's first frame, or of its first fragment
  Rescale rescale;
  bool padded = false;
  double padding_low = 0.0, padding_high = 0.0;  ///< Stored values that stand for no data

  bool placed = false;  ///< Whether the position and directions are stated
  glm::dvec3 position{0.0};
  glm::dvec3 along_row{1.0, 0.0, 0.0};
  glm::dvec3 along_column{0.0, 1.0, 0.0};
  glm::dvec3 spacing{0.0};  ///< 0 where it is not stated; the last counts only if the frame is not placed

  std::size_t size_bytes() const { return format.pixels() * format.samples * size_of(format.type); }
};

// These two call GDCM, which aborts on many corrupt files: use them through run_isolated.

/// None if the file is not an image, such as a report or a DICOMDIR.
std::vector<DicomFrame> read_dicom_header(const fs::path& path);
/// In the module "dicom".
extern "C" void volrender_decode_dicom_frame(const DicomFrame& frame, const std::string& compressed,
                                             std::byte* pixels);

/// Frames that make one volume.
using DicomSeries = std::vector<DicomFrame>;

/// In the order of their series numbers.
std::vector<DicomSeries> group_into_series(const std::vector<DicomFrame>& frames);

/// Sorts the frames as a Volume keeps them, and sets the shape and geometry. If the slices are unevenly
/// spaced, it returns where each lies along the volume's last axis, in voxels.
std::vector<double> arrange(DicomSeries& series, Volume& volume);

/// Sets the voxels, type and rescaling of a volume that arrange() has set up.
void read_dicom_pixels(const DicomSeries& series, const std::vector<fs::path>& files,
                       const std::vector<double>& places, Volume& volume, const Progress& progress);

}  // namespace volrender::io
