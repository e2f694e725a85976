#include <map>

#include "renderer/io/data_files.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// The lines `Key = value`, up to the one that names the data.
class Header {
 public:
  explicit Header(std::string_view& text) {
    skip_byte_order_mark(text);
    while (!find("ElementDataFile")) {
      if (text.empty()) fail("the header is cut short, or lacks its ElementDataFile line");
      const std::string_view line = trimmed(take_line(text));
      if (line.empty() || line.starts_with('#') || line.starts_with("//")) continue;
      const std::size_t equals = line.find_first_of("=:");
      if (equals == std::string_view::npos) fail("the header line '{}' has no '='", printable(line));
      values_[lower_case(trimmed(line.substr(0, equals)))] = trimmed(line.substr(equals + 1));
    }
  }

  /// The value of the first of some synonyms that the header has.
  std::optional<std::string_view> find(std::string_view keys) const {
    for (const std::string_view key : split(keys)) {
      if (const auto entry = values_.find(lower_case(key)); entry != values_.end()) return entry->second;
    }
    return std::nullopt;
  }

  std::string_view required(std::string_view key) const {
    const auto value = find(key);
    if (!value) fail("the header lacks its {} line", key);
    return *value;
  }

  bool flag(std::string_view keys, std::string_view otherwise = "false") const {
    const std::string value = lower_case(find(keys).value_or(otherwise));
    if (!is_one_of(value, "true false t f 1 0")) {
      fail("{} is '{}', but must be True or False", split(keys)[0], printable(value));
    }
    return is_one_of(value, "true t 1");
  }

  /// None if the header has no such line.
  std::vector<double> numbers(std::string_view keys, std::size_t count) const {
    const auto value = find(keys);
    return value ? parse_numbers(*value, count, split(keys)[0]) : std::vector<double>{};
  }

 private:
  std::map<std::string, std::string_view> values_;
};

VoxelType voxel_type(std::string_view element_type) {
  const std::string name = lower_case(element_type);
  std::string word;
  for (const std::string_view part : split(name, "_")) word += is_one_of(part, "met array") ? "" : part;
  const auto type = parse_voxel_type(word == "long" ? "int" : word == "ulong" ? "uint" : word);
  if (!type) fail("the ElementType {} is not a type of number, such as MET_SHORT", printable(element_type));
  return *type;
}

void read_geometry(const Header& header, std::size_t rank, Volume& volume) {
  const auto matrix = header.numbers("TransformMatrix Rotation Orientation", rank * rank);
  if (!matrix.empty()) {
    for (int i = 0; i < 3; ++i) volume.geometry.axes[i] = vector_at(&matrix[i * rank]);
    volume.orientation_source = "the header's TransformMatrix";
    volume.unit = "mm";
    set_anatomical(volume, lps_to_lps);
  }
  const auto origin = header.numbers("Offset Position Origin", rank);
  if (!origin.empty()) volume.geometry.origin = vector_at(origin.data());
  const auto spacing = header.numbers("ElementSpacing ElementSize", rank);
  if (spacing.empty()) return;
  set_spacing(volume, vector_at(spacing.data()),
              header.find("ElementSpacing") ? "the header's ElementSpacing" : "the header's ElementSize");
}

}  // namespace

Layout read_metaimage(const fs::path& path) {
  const std::string text = read_text_header(path);
  std::string_view rest = text;
  const Header header(rest);
  Layout layout{.files = {path}, .offset = text.size() - rest.size()};
  Volume& volume = layout.volume;
  volume.format = "MetaImage";
  volume.type = voxel_type(header.required("ElementType"));
  if (const auto modality = split(header.find("Modality").value_or(""), "_"); !modality.empty()) {
    volume.modality = parse_modality(modality.back());
  }

  const auto sizes = split(header.required("DimSize"));
  const long long rank = parse_integer(header.required("NDims"), "NDims");
  if (rank != std::ssize(sizes)) fail("NDims is {}, but DimSize has {} numbers", rank, sizes.size());
  if (rank > 4) fail("NDims is {}, but space and time make 4", rank);
  Shape shape{{Axis::channel, parse_integer(header.find("ElementNumberOfChannels").value_or("1"),
                                            "ElementNumberOfChannels")}};
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    shape.emplace_back(interleaved[i + 1], parse_integer(sizes[i], "DimSize"));
  }
  set_shape(layout, shape);
  check_shape(volume);
  read_geometry(header, sizes.size(), volume);

  const std::string_view data = header.required("ElementDataFile");
  if (lower_case(data) != "local") set_data_files(layout, path, data, rest);
  layout.big_endian = header.flag("BinaryDataByteOrderMSB ElementByteOrderMSB");
  if (header.flag("CompressedData")) layout.encoding = Encoding::deflate;
  if (!header.flag("BinaryData", "true")) layout.encoding = Encoding::text;
  const long long skip = parse_integer(header.find("HeaderSize").value_or("0"), "HeaderSize");
  layout.at_end = skip < 0;
  if (skip > 0) layout.offset = skip;
  return layout;
}

}  // namespace volrender::io
