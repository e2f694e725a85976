#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <span>

#include <tbb/parallel_for.h>

#include "renderer/io/convert.hpp"
#include "renderer/io/dicom.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/isolated.hpp"
#include "renderer/io/module.hpp"
#include "renderer/io/progress.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// The offsets and sizes of the fragments of one compressed frame.
using Fragments = std::vector<std::pair<std::size_t, std::size_t>>;

/// For each frame of a file. GDCM would hold all of them in memory, and decode them on one core.
std::vector<Fragments> find_fragments(const File& file, const DicomFrame& frame) {
  constexpr std::uint32_t item = 0xe000fffe;
  constexpr std::uint32_t end = 0xe0ddfffe;
  Fragments all;
  std::array<std::uint32_t, 2> tag_and_size{};
  for (std::size_t offset = frame.pixel_offset;; offset += tag_and_size[1]) {
    file.read(offset, reinterpret_cast<std::byte*>(tag_and_size.data()), sizeof(tag_and_size));
    if (tag_and_size[0] == end) break;
    if (tag_and_size[0] != item) fail("the compressed pixels are corrupt at byte {}", offset);
    offset += sizeof(tag_and_size);
    all.emplace_back(offset, tag_and_size[1]);
  }
  std::vector<Fragments> frames;
  for (std::size_t i = 1; i < all.size(); ++i) {  // The first is a table of offsets, and often empty
    std::array<char, 3> start{};
    file.read(all[i].first, reinterpret_cast<std::byte*>(start.data()), start.size());
    const bool starts_image = is_one_of({start.data(), start.size()}, "\xff\xd8\xff \xff\x4f\xff");
    if (i == 1 || (frame.file_frames > 1 && (starts_image || std::ssize(all) - 1 == frame.file_frames))) {
      frames.emplace_back();
    }
    frames.back().push_back(all[i]);
  }
  if (std::ssize(frames) != frame.file_frames)
    fail("it has {} of its {} frames", frames.size(), frame.file_frames);
  for (const Fragments& fragments : frames) require_plausible(frame.format, fragments[0].second + 256);
  return frames;
}

std::size_t offset_of(const DicomFrame& frame) {
  return frame.pixel_offset + frame.index * frame.size_bytes();
}

/// Checks that each file holds its frames, and finds the compressed ones.
std::map<std::size_t, std::vector<Fragments>> locate(const DicomSeries& series,
                                                     const std::vector<fs::path>& files) {
  std::map<std::size_t, std::vector<Fragments>> located;
  for (const DicomFrame& frame : series) {
    if (!located.try_emplace(frame.file).second) continue;
    in_file(files[frame.file], [&] {
      const File file(files[frame.file]);
      const std::size_t needed = frame.pixel_offset + frame.file_frames * frame.size_bytes();
      if (frame.compressed) {
        located[frame.file] = find_fragments(file, frame);
        return;
      }
      if (needed > file.size())
        fail("the file is cut short: it has {} bytes but needs {}", file.size(), needed);
      std::uint32_t stated = 0;
      file.read(frame.pixel_offset - sizeof(stated), reinterpret_cast<std::byte*>(&stated), sizeof(stated));
      const std::size_t size = needed - frame.pixel_offset;
      if (!frame.big_endian && stated / 2 != (size + 1) / 2 &&
          size < std::numeric_limits<std::uint32_t>::max()) {
        fail("its rows, columns and frames call for {} bytes of pixels, but it has {}", size, stated);
      }
    });
  }
  return located;
}

/// One uncompressed file whose frames lie as a Volume keeps them.
bool can_be_mapped(const DicomSeries& series) {
  const DicomFrame& first = series[0];
  const std::size_t width = size_of(first.format.type);
  int index = first.index;
  return !first.compressed && !first.big_endian && !first.format.color && !first.padded &&
         first.bits_stored == static_cast<int>(8 * width) && first.pixel_offset % width == 0 &&
         std::ranges::all_of(series,
                             [&](const auto& f) { return f.file == first.file && f.index == index++; });
}

/// The bits around the stored ones may hold overlays, or lack the sign.
template <class T>
void keep_stored_bits(std::span<T> values, const DicomFrame& frame) {
  if constexpr (std::is_integral_v<T>) {
    const int unused = static_cast<int>(8 * sizeof(T)) - frame.bits_stored;
    if (unused == 0) return;
    for (T& value : values) value = static_cast<T>(value << (unused - frame.lowest_bit)) >> unused;
  }
}

auto frame_decoder() {
  static const auto decoder = VOLRENDER_MODULE_FUNCTION("dicom", volrender_decode_dicom_frame);
  return decoder;
}

/// Reads one frame as values of `type`: its own, or float32 after rescaling.
void read_frame(const DicomFrame& frame, const File& file, const std::vector<Fragments>& fragments,
                VoxelType type, const SliceTarget& target) {
  const SliceFormat& format = frame.format;
  const std::size_t width = size_of(format.type);
  const bool direct = type == format.type && !format.color;
  std::vector<std::byte> buffer(direct ? 0 : frame.size_bytes());
  std::byte* pixels = direct ? target.first_sample : buffer.data();
  if (frame.compressed) {
    std::string compressed;
    for (const auto& [offset, size] : fragments[frame.index]) {
      compressed.resize(compressed.size() + size);
      file.read(offset, reinterpret_cast<std::byte*>(compressed.data() + compressed.size() - size), size);
    }
    frame_decoder()(frame, compressed, pixels);
  } else {
    file.read(offset_of(frame), pixels, frame.size_bytes());
    if (frame.big_endian) swap_bytes(pixels, frame.size_bytes(), width);
  }
  with_voxel_type(format.type, [&]<class T>(T) {
    const std::span values(reinterpret_cast<T*>(pixels), frame.size_bytes() / width);
    keep_stored_bits(values, frame);
    if (type == format.type) return;
    std::ranges::transform(values, reinterpret_cast<float*>(target.first_sample), [&](T value) {
      return static_cast<float>(frame.rescale.apply(static_cast<double>(value)));
    });
  });
  const bool separate = frame.separate_samples && !frame.compressed;
  for (int sample = 0; format.color && sample < format.samples; ++sample) {
    gather(pixels + sample * (separate ? format.pixels() : 1) * width, separate ? 1 : format.samples,
           target.first_sample + sample * target.sample_bytes, format.pixels(), width);
  }
}

/// Padding below the real values is as clear as air. Above them it would be a wall around the scan.
template <class T>
bool lower_padding(std::span<T> values, double low, double high) {
  const auto is_padding = [&](T value) { return static_cast<double>(value) >= low; };
  T least = std::numeric_limits<T>::max();
  T most = std::numeric_limits<T>::lowest();
  for (const T value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  if (!is_padding(most) || static_cast<double>(most) > high || is_padding(least)) return false;
  std::ranges::replace_if(values, is_padding, least);
  return true;
}

/// Interpolates, in place, between the first slices of a field, which lie at `places`.
template <class T>
void resample(T* field, const glm::ivec3& dims, const std::vector<double>& places) {
  const std::size_t width = dims.x;
  const auto row = [&](std::size_t y, std::size_t z) { return field + (z * dims.y + y) * width; };
  tbb::parallel_for(0, dims.y, [&](int y) {
    std::vector<T> rows(places.size() * width);
    for (std::size_t i = 0; i < places.size(); ++i) std::copy_n(row(y, i), width, &rows[i * width]);
    for (std::size_t z = 0, i = 0; z < static_cast<std::size_t>(dims.z); ++z) {
      while (i + 2 < places.size() && places[i + 1] <= static_cast<double>(z)) ++i;
      const double weight =
          std::clamp((static_cast<double>(z) - places[i]) / (places[i + 1] - places[i]), 0.0, 1.0);
      std::transform(
          &rows[i * width], &rows[(i + 1) * width], &rows[(i + 1) * width], row(y, z), [&](T a, T b) {
            const double value = (1.0 - weight) * static_cast<double>(a) + weight * static_cast<double>(b);
            return static_cast<T>(std::is_integral_v<T> ? value + std::copysign(0.5, value) : value);
          });
    }
  });
}

}  // namespace

void read_dicom_pixels(const DicomSeries& series, const std::vector<fs::path>& files,
                       const std::vector<double>& places, Volume& volume, const Progress& progress) {
  const DicomFrame& first = series[0];
  const auto located = locate(series, files);
  const bool alike = first.format.color || std::ranges::all_of(series, [&](const DicomFrame& frame) {
                       return frame.rescale.slope == first.rescale.slope &&
                              frame.rescale.intercept == first.rescale.intercept;
                     });
  volume.type = alike ? first.format.type : VoxelType::float32;
  volume.rescale = alike ? first.rescale : Rescale{};
  check_shape(volume);
  if (alike && places.empty() && can_be_mapped(series)) {
    volume.voxels = File(files[first.file]).map(offset_of(first));
    return;
  }

  const bool compressed = std::ranges::any_of(series, &DicomFrame::compressed);
  const auto voxels = allocate(volume.size_bytes(), compressed);
  const std::size_t slices = series.size() / volume.frames;
  const std::size_t slice_bytes = first.format.pixels() * size_of(volume.type);
  const std::size_t field_bytes = slice_bytes * volume.dims.z;
  const auto name = [&](std::size_t index) { return files[series[index].file]; };
  const auto read = [&](std::size_t index, const Send& /*send*/) {
    std::byte* start =
        voxels.get() + index / slices * volume.channels * field_bytes + index % slices * slice_bytes;
    read_frame(series[index], File(name(index)), located.at(series[index].file), volume.type,
               {start, field_bytes});
  };
  if (compressed) {
    frame_decoder();  // Loaded once, and not in each child
    run_isolated({.count = series.size(),
                  .run = read,
                  .name = name,
                  .fatal_warnings = {"Corrupt JPEG", "Premature end"},
                  .most_extra_bytes = 32 * first.size_bytes()},
                 progress);
  } else {
    ProgressCounter counter(progress, series.size());
    tbb::parallel_for(std::size_t{0}, series.size(), [&](std::size_t index) {
      in_file(name(index), [&] { read(index, {}); });
      counter.add(1);
    });
  }

  bool lowered = false;
  with_voxel_type(volume.type, [&]<class T>(T) {
    for (std::size_t offset = 0; offset < volume.size_bytes(); offset += field_bytes) {
      T* field = reinterpret_cast<T*>(voxels.get() + offset);
      if (first.padded && alike && first.padding_low > 0.0) {
        lowered |= lower_padding(std::span(field, slices * first.format.pixels()), first.padding_low,
                                 first.padding_high);
      }
      if (!places.empty()) resample(field, volume.dims, places);
    }
  });
  if (lowered) volume.notes.emplace_back("the padding around the scan was given the scan's lowest value");
  volume.voxels = voxels;
}

}  // namespace volrender::io
