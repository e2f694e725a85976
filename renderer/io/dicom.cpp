#include "renderer/io/dicom.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/isolated.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

static_assert(std::is_trivially_copyable_v<DicomFrame> && sizeof(DicomFrame) <= most_record_bytes);

/// A damaged .dcm counts too: leaving it out would leave a gap in the scan.
std::vector<fs::path> dicom_files_in(const fs::path& folder, int depth) {
  std::vector<fs::path> files = list_files(folder, depth);
  std::erase_if(files, [](const fs::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (lower_case(path.filename().string()).starts_with("dicomdir")) return true;  // Only an index
    if (is_one_of(extension, ".dcm .dicom .ima")) return false;
    if (is_one_of(extension, ".png .tif .tiff .raw")) return true;
    return !starts_like_dicom(in_file(path, [&] { return File(path).head(1024); }));
  });
  return files;
}

std::vector<DicomFrame> scan(const std::vector<fs::path>& files, const Progress& progress) {
  std::vector<DicomFrame> frames;
  const auto run = [&](std::size_t file, const Send& send) {
    for (const DicomFrame& frame : read_dicom_header(files[file])) {
      send({reinterpret_cast<const char*>(&frame), sizeof(frame)});
    }
  };
  const auto receive = [&](std::size_t file, std::string_view record) {
    std::memcpy(&frames.emplace_back(), record.data(), sizeof(DicomFrame));
    frames.back().file = file;
  };
  const auto name = [&](std::size_t file) { return files[file]; };
  IsolatedWork work{files.size(), run, receive, name};
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::size_t size = in_file(name(file), [&] { return File(files[file]).size(); });
    work.most_extra_bytes = std::max(work.most_extra_bytes, 16 * size);
  }
  run_isolated(work, progress);
  std::ranges::stable_sort(frames, {}, &DicomFrame::file);
  return frames;
}

std::string describe(const std::vector<DicomSeries>& all, std::size_t index) {
  const DicomFrame& first = all[index][0];
  const std::string title = fmt::format("{} {}", first.modality.data(), first.description.data());
  return fmt::format("{}: {} ({} of {}x{})", index + 1, trimmed(title), all[index].size(), first.format.width,
                     first.format.height);
}

/// The series that the option names, or else that of the file, or else the largest.
DicomSeries choose(const std::vector<DicomSeries>& all, std::optional<int> wanted,
                   std::optional<std::size_t> file, std::vector<std::string>& notes) {
  if (wanted && (*wanted < 1 || *wanted > std::ssize(all))) {
    std::string list;
    for (std::size_t index = 0; index < all.size(); ++index) list += "; " + describe(all, index);
    fail("there is no series {}, but {} to choose from{}", *wanted, all.size(), list);
  }
  const auto largest = std::ranges::max_element(all, {}, [&](const DicomSeries& series) {
    const bool has_file = file && std::ranges::count(series, *file, &DicomFrame::file) > 0;
    return std::tuple(has_file, series.size() > 1, series.size() * series[0].format.pixels());
  });
  const std::size_t chosen = wanted ? *wanted - 1 : largest - all.begin();
  if (all.size() > 1 && !wanted) {
    notes.push_back(fmt::format("of {} series, number {} was read, {}; choose another with --series N",
                                all.size(), chosen + 1, file ? "which holds this file" : "the largest"));
    for (std::size_t index = 0; index < all.size(); ++index)
      notes.push_back("series " + describe(all, index));
  }
  return all[chosen];
}

void require_supported(const DicomFrame& frame) {
  if (frame.mosaic) fail("Siemens mosaics are not supported; convert the folder with `dcm2niix`");
  if (frame.bits_stored == 0)
    fail("its pixels are not of 8, 16 or 32 bits in grey or RGB; convert it with `dcm2niix`");
  if (frame.format.color && !is_one_of(frame.photometric.data(), "RGB YBR_RCT YBR_ICT")) {
    fail(
        "{} colour is not supported; convert it with `gdcmconv --raw --photometric-interpretation RGB IN "
        "OUT`",
        frame.photometric.data());
  }
}

/// The part of a listener's range from `first` to `last`.
Progress part_of(const Progress& progress, double first, double last) {
  if (!progress) return {};
  return [=, &progress](double done) { progress(first + (last - first) * done); };
}

}  // namespace

bool starts_like_dicom(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.size() < 132) return false;
  // Old files have no preamble, and start with a group length, character set or image type of a few bytes.
  const bool first_tag = (head.starts_with("\x08\0"sv) || head.starts_with("\x02\0"sv)) &&
                         static_cast<unsigned char>(head[2]) <= 0x16 && head[3] == 0 && head[4] != 0 &&
                         head[7] == 0;
  return head.substr(128).starts_with("DICM") ||
         (first_tag && head.find("1.2.840.") != std::string_view::npos);
}

std::optional<Volume> read_dicom(const fs::path& path, const ReadOptions& options, const Progress& progress) {
  constexpr int most_depth = 6;
  constexpr double headers_share = 0.25;
  const bool whole_folder = fs::is_directory(path) || lower_case(path.filename().string()) == "dicomdir";
  std::vector<fs::path> files{path};
  std::vector<DicomFrame> frames = whole_folder ? std::vector<DicomFrame>{} : scan(files, {});
  if (!whole_folder && frames.empty()) return std::nullopt;
  std::optional<std::size_t> named;
  if (frames.size() <= 1) {
    files = dicom_files_in(fs::is_directory(path) ? path : path.parent_path(), whole_folder ? most_depth : 0);
    if (!whole_folder) {
      named = std::ranges::find(files, path.filename(), &fs::path::filename) - files.begin();
      if (*named == files.size()) files.push_back(path);
    }
    frames = scan(files, part_of(progress, 0.0, headers_share));
    if (frames.empty()) return std::nullopt;
  }

  Volume volume;
  volume.format = "DICOM";
  // A file that cannot be read matters only to its own series.
  const auto readable =
      std::ranges::stable_partition(frames, [](const DicomFrame& frame) { return frame.problem[0] != '\0'; });
  DicomSeries series;
  if (!readable.empty())
    series =
        choose(group_into_series({readable.begin(), readable.end()}), options.series, named, volume.notes);
  for (const DicomFrame& frame : std::span(frames.begin(), readable.begin())) {
    if (!series.empty() && frame.series_uid != series[0].series_uid && frame.file != named) continue;
    in_file(frame.file == named ? fs::path() : files[frame.file], [&] { fail("{}", frame.problem.data()); });
  }
  if (readable.size() < frames.size()) {
    volume.notes.push_back(fmt::format("files of other series cannot be read ({}), such as {}",
                                       frames.size() - readable.size(),
                                       printable(files[frames[0].file].string(), 200)));
  }
  std::ranges::for_each(series, require_supported);
  if (series[0].lowest_bit > 0) {
    volume.notes.push_back(fmt::format("the {} lowest bits of each pixel were left out, as its High Bit says",
                                       series[0].lowest_bit));
  }
  volume.modality = parse_modality(series[0].modality.data());
  const std::vector<double> places = arrange(series, volume);
  read_dicom_pixels(series, files, places, volume, part_of(progress, headers_share, 1.0));
  return volume;
}

}  // namespace volrender::io
