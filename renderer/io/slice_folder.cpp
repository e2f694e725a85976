#include <algorithm>
#include <map>
#include <set>

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/png_slice.hpp"
#include "renderer/io/text.hpp"
#include "renderer/io/tiff_stack.hpp"

namespace volrender::io {
namespace {

struct NumberedFile {
  fs::path path;
  std::vector<long long> numbers;
};

/// Pictures of the volume end up beside its slices. Each holds its scene, right after the PNG header.
bool is_rendering(const fs::path& png) {
  return in_file(png, [&] { return File(png).head(64); }).find("volrender scene") != std::string::npos;
}

/// Files whose names differ only in their numbers, by the name with '#' for each number.
std::map<std::string, std::vector<NumberedFile>> group_by_pattern(const std::vector<fs::path>& files) {
  std::map<std::string, std::vector<NumberedFile>> groups;
  for (const fs::path& path : files) {
    const std::string extension = lower_case(path.extension().string());
    if (!is_one_of(extension, ".png .tif .tiff") || (extension == ".png" && is_rendering(path))) continue;
    std::string name = lower_case(path.stem().string());
    std::ranges::replace(name, '#', '_');
    NumberedFile file{path};
    for (std::size_t at = 0; (at = name.find_first_of("0123456789", at)) != std::string::npos;) {
      const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
      file.numbers.push_back(parse_number<long long>(name.substr(at, digits)).value_or(0));
      name.replace(at, digits, "#");
    }
    groups[name + extension.substr(0, 4)].push_back(std::move(file));
  }
  return groups;
}

/// The axis that a name's `place`th number counts, by the letters before it, as in "z#_ch#".
Axis axis_of(std::string_view pattern, std::size_t place) {
  for (; place > 0; --place) pattern.remove_prefix(pattern.find('#') + 1);
  const auto words = split(pattern.substr(0, pattern.find('#')), "_-. =");
  const std::string_view label = words.empty() ? "" : words.back();
  if (is_one_of(label, "c ch channel w")) return Axis::channel;
  return is_one_of(label, "t tp time") ? Axis::frame : Axis::z;
}

/// The axes across the files, which are in natural order: the last number in a name varies fastest.
Shape shape_of(const std::string& pattern, const std::vector<NumberedFile>& files,
               std::vector<std::string>& notes) {
  Shape shape;
  double count = 1.0;
  for (std::size_t place = files[0].numbers.size(); place-- > 0;) {
    std::set<long long> values;
    for (const NumberedFile& file : files) values.insert(file.numbers[place]);
    if (values.size() == 1) continue;
    shape.emplace_back(axis_of(pattern, place), values.size());
    count *= static_cast<double>(values.size());
    const long long step = *std::next(values.begin()) - *values.begin();
    const auto gap =
        std::ranges::adjacent_find(values, [&](long long a, long long b) { return b - a != step; });
    if (gap != values.end() && notes.empty()) {
      notes.push_back(fmt::format(
          "the numbers of the files step by {} at first, but go from {} to {}; slices may be missing", step,
          *gap, *std::next(gap)));
    }
  }
  const auto along = [&](Axis axis) { return std::ranges::count(shape, axis, &Shape::value_type::first); };
  if (shape.size() < 2 || along(Axis::z) != 1) return {{Axis::z, files.size()}};
  if (count != static_cast<double>(files.size())) {
    fail("the numbers in the names call for {} files, but there are {}", count, files.size());
  }
  return shape;
}

void read_tiff_slice(const fs::path& path, const SliceFormat& format, const SliceTarget& target) {
  TiffFile file(path);
  const std::vector<TiffPage> pages = file.pages();
  if (pages.size() > 1) fail("this is a stack of {} images, not a slice; open it by itself", pages.size());
  file.read(pages[0].directory, format, target);
}

}  // namespace

std::optional<Volume> read_slice_files(const std::vector<fs::path>& files, const Progress& progress) {
  const auto groups = group_by_pattern(files);
  if (groups.empty()) return std::nullopt;
  const auto largest =
      std::ranges::max_element(groups, {}, [](const auto& group) { return group.second.size(); });
  const std::vector<NumberedFile>& slices = largest->second;
  const fs::path& first = slices[0].path;
  const bool png = largest->first.ends_with(".png");
  const auto is_whole = [&] { return slices.size() == 1 || is_ome(TiffFile(first).description()); };
  if (!png && in_file(first, is_whole)) return in_file(first, [&] { return read_tiff(first, progress); });

  std::vector<std::string> notes;
  const SliceFormat format =
      in_file(first, [&] { return png ? png_format(first) : TiffFile(first).page().format; });
  Layout layout = stack_layout(format, shape_of(largest->first, slices, notes));
  if (groups.size() > 1) {
    notes.push_back(
        fmt::format("the {} files named like {} were read, and images with other names were left out",
                    slices.size(), printable(first.filename().string())));
  }
  layout.volume.notes = notes;
  layout.volume.format = png ? "PNG slices" : "TIFF slices";
  if (!png) in_file(first, [&] { read_tiff_spacing(TiffFile(first), layout.volume); });
  const auto read_slice = [&](std::size_t index, const SliceTarget& target) {
    in_file(slices[index].path,
            [&] { (png ? read_png_slice : read_tiff_slice)(slices[index].path, format, target); });
  };
  return read_slices(
      layout, format, [&] { return read_slice; }, progress);
}

}  // namespace volrender::io
