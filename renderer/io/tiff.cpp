#include <algorithm>
#include <cmath>

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"
#include "renderer/io/tiff_stack.hpp"

namespace volrender::io {
namespace {

bool is_imagej(std::string_view description) { return description.starts_with("ImageJ="); }

/// From ImageJ's lines `key=value`.
std::string_view imagej_value(std::string_view description, std::string_view key,
                              std::string_view otherwise) {
  for (const std::string_view line : split(description, "\r\n")) {
    if (line.starts_with(key) && line.substr(key.size()).starts_with('='))
      return trimmed(line.substr(key.size() + 1));
  }
  return otherwise;
}

Shape imagej_shape(std::string_view description, long long pages, int samples) {
  const auto count = [&](std::string_view key, long long otherwise) {
    const std::string_view value = imagej_value(description, key, "");
    return checked_extent(value.empty() ? otherwise : parse_integer(value, key));
  };
  const long long images = count("images", pages);
  const long long channels = count("channels", 1) == samples && images == pages ? 1 : count("channels", 1);
  const long long frames = count("frames", 1);
  const long long slices = count("slices", std::max(images / channels / frames, 1LL));
  // A stack whose depth was never named as such is still shown as one.
  if (slices == 1 && frames == 1 && channels > 4) return {{Axis::z, channels}};
  if (slices == 1) return {{Axis::channel, channels}, {Axis::z, frames}};
  return {{Axis::channel, channels}, {Axis::z, slices}, {Axis::frame, frames}};
}

/// The axes across pages from tifffile's description, {"shape": [2, 30, 64, 64], "axes": "CZYX"}.
Shape described_shape(std::string_view description, const SliceFormat& format,
                      std::optional<long long> listed) {
  const auto between = [&](std::string_view start, char end) {
    const std::size_t found = description.find(start);
    const std::string_view rest =
        found == std::string_view::npos ? "" : description.substr(found + start.size());
    return rest.substr(0, rest.find(end));
  };
  const auto words = split(between("\"shape\": [", ']'), ", ");
  const std::string_view letters = between("\"axes\": \"", '"');
  std::vector<long long> extents{format.width, format.height};
  Shape named;
  long long count = 1;
  for (std::size_t i = 0; i < words.size() && (listed ? count < *listed : i + 2 < words.size()); ++i) {
    const long long extent = checked_extent(parse_integer(words[i], "the description's shape"));
    count = checked_extent(count * extent);
    extents.insert(extents.begin() + 2, extent);
    const char letter = i < letters.size() ? letters[i] : '?';
    if (extent > 1 && is_one_of({&letter, 1}, "Z C T")) {
      named.emplace(named.begin(),
                    letter == 'Z'   ? Axis::z
                    : letter == 'C' ? Axis::channel
                                    : Axis::frame,
                    extent);
    }
  }
  std::erase(extents, 1);
  const long long pages = listed.value_or(count);
  if (count > pages) return {{Axis::z, count}};  // The caller reports the missing pages
  if (count < pages || extents.size() <= 3) return {{Axis::z, pages}};
  if (named.size() == extents.size() - 2) return named;
  extents[0] = extents[1] = pages + 4;  // The image's own axes are never channels
  const Shape guessed = guess_shape(extents);
  return {guessed.begin() + 2, guessed.end()};
}

double image_count(const Layout& layout, const SliceFormat& format) {
  return 1.0 * layout.volume.dims.z * layout.volume.channels * layout.volume.frames / format.samples;
}

/// Any TIFF but OME. A stack without pages is to be read as its layout says.
TiffStack read_plain(TiffFile& file, const std::string& description) {
  const TiffPage first = file.page();
  const bool imagej = is_imagej(description);
  Volume spaced;
  read_tiff_spacing(file, spaced);
  // Past 4 GB, ImageJ describes only the first image, and the others follow it. tifffile can be told to.
  const bool huge = fs::file_size(file.path()) > std::uintmax_t{1} << 32 &&
                    File(file.path()).head(4).find('+') == std::string::npos;
  const bool truncated = description.find("\"truncated\": true") != std::string::npos;
  const bool one_run = first.plain_offset && (truncated || (imagej && (huge || file.is_last_page())));
  const std::vector<TiffPage> pages = one_run ? std::vector{first} : file.pages();
  const Shape shape = imagej ? imagej_shape(description, std::ssize(pages), first.format.samples)
                             : described_shape(description, first.format,
                                               one_run ? std::nullopt : std::optional(std::ssize(pages)));
  TiffStack stack{stack_layout(first.format, shape)};
  Volume& volume = stack.layout.volume;
  volume.format = imagej ? "ImageJ TIFF" : "TIFF";
  volume.geometry = spaced.geometry;
  volume.unit = spaced.unit;
  volume.spacing_source = spaced.spacing_source;
  stack.layout.files = {file.path()};
  stack.layout.offset = first.plain_offset.value_or(0);
  if (one_run) return stack;
  if (image_count(stack.layout, first.format) != static_cast<double>(pages.size())) {
    fail("its description promises {} images, but it has {}; get a fresh copy of the file",
         image_count(stack.layout, first.format), pages.size());
  }
  for (const TiffPage& page : pages) stack.pages.emplace_back(0, page);
  return stack;
}

bool is_one_run(const TiffStack& stack) {
  const TiffPage& first = stack.pages[0].second;
  std::size_t next = first.plain_offset.value_or(0);
  return stack.layout.files.size() == 1 && std::ranges::all_of(stack.pages, [&](const auto& entry) {
           return entry.second.plain_offset ==
                  std::exchange(next, next + first.format.pixels() * size_of(first.format.type));
         });
}

}  // namespace

void read_tiff_spacing(const TiffFile& file, Volume& volume) {
  const std::string description = file.description();
  const glm::dvec2 pixel = file.pixel_size();
  if (!is_imagej(description)) {
    if (file.resolution_in_centimetres()) set_spacing_in_units(volume, {pixel, 0.0}, {"cm"}, "");
    return;
  }
  // ImageJ leaves out a slice spacing of 1, and has no unit where nobody calibrated the image.
  const std::string unit(imagej_value(description, "unit", file.resolution_in_centimetres() ? "cm" : ""));
  const std::string_view depth = imagej_value(description, "spacing", "");
  const bool calibrated = !unit.empty() && !unit.starts_with("pixel");
  if (!calibrated && depth.empty()) return;
  const bool is_stack = !imagej_value(description, "images", "").empty();
  const double gap = depth.empty() ? (is_stack ? 1.0 : 0.0) : parse_numbers(depth, 1, "ImageJ's spacing")[0];
  set_spacing_in_units(volume, {pixel.x > 0.0 ? pixel : glm::dvec2(1.0), std::abs(gap)},
                       {unit, std::string(imagej_value(description, "yunit", unit)),
                        std::string(imagej_value(description, "zunit", unit))},
                       "the resolution and ImageJ's description");
}

Volume read_tiff(const fs::path& path, const Progress& progress) {
  TiffFile file(path);
  const std::string description = file.description();
  TiffStack stack = is_ome(description) ? read_ome(file, description) : read_plain(file, description);
  Layout& layout = stack.layout;
  for (const auto& [index, page] : stack.pages) require_format(page.format, stack.pages[0].second.format);
  if (stack.pages.empty() || is_one_run(stack)) {
    if (!stack.pages.empty()) layout.offset = stack.pages[0].second.plain_offset.value_or(0);
    layout.big_endian = TiffFile(layout.files[0]).big_endian();
    layout.surplus = Surplus::expected;
    return read_voxels(layout, progress);
  }
  const auto make_reader = [&]() -> SliceReader {
    return [&, open = std::shared_ptr<TiffFile>()](std::size_t index, const SliceTarget& target) mutable {
      const fs::path& name = layout.files[stack.pages[index].first];
      const TiffPage& page = stack.pages[index].second;
      in_file(name, [&] {
        if (!open || open->path() != name) open = std::make_shared<TiffFile>(name);
        open->read(page.directory, page.format, target);
      });
    };
  };
  return read_slices(layout, stack.pages[0].second.format, make_reader, progress);
}

}  // namespace volrender::io
