#include <algorithm>

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// Reads the keywords and numbers of a legacy file, which may break its lines anywhere between them.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  std::size_t remaining() const { return rest_.size(); }
  std::string_view line() { return take_line(rest_); }
  std::string peek() const { return Words(*this).next(); }
  void skip_bytes(std::size_t count) { rest_.remove_prefix(std::min(count, rest_.size())); }
  int extent(std::string_view field) { return checked_extent(parse_integer(next(), field)); }

  /// The two highest bits of its length say whether that takes 8, 4, 2 or 1 bytes.
  void skip_counted_text() {
    const auto first = static_cast<std::uint8_t>(rest_[0]);
    const std::string_view prefix = rest_.substr(0, 8 >> (first >> 6));
    std::size_t length = first & 63;
    for (const char byte : prefix.substr(1)) length = length << 8 | static_cast<std::uint8_t>(byte);
    skip_bytes(prefix.size() + length);
  }

  /// In lower case.
  std::string next() {
    skip_bytes(rest_.find_first_not_of(white_space));
    if (rest_.empty()) fail("the file ends before its first point or cell array");
    std::string word =
        lower_case(rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(white_space), 256)));
    skip_bytes(word.size());
    return word;
  }

  glm::dvec3 vector(std::string_view field) {
    glm::dvec3 result;
    for (int i = 0; i < 3; ++i) result[i] = parse_numbers(next(), 1, field)[0];
    return result;
  }

 private:
  std::string_view rest_;
};

VoxelType voxel_type(std::string name) {
  const std::string given = name;
  for (const auto& [prefix, short_form] : {std::pair{"vtktype", ""}, {"signed_", ""}, {"unsigned_", "u"}}) {
    if (name.starts_with(prefix)) name.replace(0, std::string_view(prefix).size(), short_form);
  }
  const auto type = parse_voxel_type(name.ends_with("long") ? name + "long" : name);
  if (!type) fail("the array's type, '{}', is not supported; save it as float", printable(given));
  return *type;
}

/// Passes arrays that belong to the whole data set, such as its time.
void skip_field(Words& words, bool binary) {
  words.next();
  for (int arrays = words.extent("FIELD"); arrays > 0; --arrays) {
    words.next();
    std::size_t count = words.extent("FIELD");
    count *= words.extent("FIELD");
    const std::string type = words.next();
    words.line();
    if (type == "string") {
      for (; count > 0 && words.remaining() > 0; --count)
        binary ? words.skip_counted_text() : void(words.line());
    } else if (binary) {
      words.skip_bytes(count * size_of(voxel_type(type)));
    } else {
      for (; count > 0; --count) words.next();
    }
    if (words.peek() != "metadata") continue;
    words.next();
    words.line();
    while (!trimmed(words.line()).empty()) {  // It ends at an empty line
    }
  }
}

/// Reads up to the values of the first array, and returns how many components it has.
int read_array(Words& words, Layout& layout) {
  const std::string kind = words.next();
  if (!is_one_of(kind, "scalars color_scalars vectors normals field")) {
    fail("the first array is '{}', but must be SCALARS, VECTORS or a FIELD", printable(kind));
  }
  words.next();
  int components = kind == "scalars" ? 1 : 3;
  if (kind == "field") {
    words.next();
    words.next();
    components = words.extent("FIELD");
    words.next();
  }
  if (kind == "color_scalars") {
    components = words.extent("COLOR_SCALARS");
    layout.volume.type = layout.encoding == Encoding::text ? VoxelType::float32 : VoxelType::uint8;
    layout.volume.channel_names = color_names(components);
  } else {
    layout.volume.type = voxel_type(words.next());
  }
  const std::string_view rest = trimmed(words.line());
  if (kind != "scalars") return components;
  if (!rest.empty()) components = checked_extent(parse_integer(rest, "SCALARS"));
  if (words.next() != "lookup_table") fail("SCALARS must be followed by a line `LOOKUP_TABLE default`");
  words.line();
  return components;
}

}  // namespace

Layout read_vtk(const fs::path& path) {
  const std::string text = File(path).head(std::size_t{1} << 18);
  Words words(text);
  if (words.line().find("# vtk") == std::string_view::npos)
    fail("not a VTK file: it does not start with '# vtk'");
  words.line();
  const std::string encoding = words.next();
  if (!is_one_of(encoding, "ascii binary")) fail("the third line must be ASCII or BINARY");
  Layout layout{.files = {path},
                .encoding = encoding == "ascii" ? Encoding::text : Encoding::raw,
                .surplus = Surplus::expected,
                .big_endian = true};
  Volume& volume = layout.volume;
  volume.format = "VTK";

  glm::ivec3 first(0);
  glm::ivec3 points(0);
  glm::dvec3 spacing(0.0);
  std::string key;
  while (!is_one_of(key = words.next(), "point_data cell_data")) {
    if (key == "dataset") {
      if (const std::string kind = words.next(); kind != "structured_points") {
        fail("a VTK {} is not an image; convert it with ParaView's Resample To Image", printable(kind));
      }
    } else if (key == "dimensions") {
      for (int i = 0; i < 3; ++i) points[i] = words.extent("DIMENSIONS");
    } else if (key == "extent") {
      for (int i = 0; i < 3; ++i) {
        first[i] = static_cast<int>(parse_integer(words.next(), "EXTENT"));
        points[i] = checked_extent(1LL + static_cast<int>(parse_integer(words.next(), "EXTENT")) - first[i]);
      }
    } else if (key == "spacing" || key == "aspect_ratio") {
      spacing = words.vector("SPACING");
    } else if (key == "origin") {
      volume.geometry.origin = words.vector("ORIGIN");
    } else if (key == "direction") {
      for (int row = 0; row < 3; ++row) {
        const glm::dvec3 values = words.vector("DIRECTION");
        for (int column = 0; column < 3; ++column) volume.geometry.axes[column][row] = values[column];
      }
      volume.orientation_source = "the header's DIRECTION";
    } else if (key == "field") {
      skip_field(words, encoding == "binary");
    } else {
      fail("the header has the unknown keyword '{}'", printable(key));
    }
  }
  set_spacing(volume, spacing, "the header's SPACING");
  long long stated = parse_integer(words.next(), key);
  if (words.peek() == "point_data") {  // Some writers announce cell data, and then give none
    key = words.next();
    stated = parse_integer(words.next(), key);
  }
  const bool cells = key == "cell_data";
  volume.geometry.origin = volume.geometry.to_world(glm::dvec3(first) + (cells ? 0.5 : 0.0));
  const glm::ivec3 dims = cells ? glm::max(points - 1, 1) : points;
  const int components = read_array(words, layout);
  set_shape(layout, {{Axis::channel, components}, {Axis::x, dims.x}, {Axis::y, dims.y}, {Axis::z, dims.z}});
  if (static_cast<double>(stated) != 1.0 * dims.x * dims.y * dims.z) {
    fail("DIMENSIONS gives {}x{}x{} values, but the data has {}", dims.x, dims.y, dims.z, stated);
  }
  layout.offset = text.size() - words.remaining();
  return layout;
}

}  // namespace volrender::io
