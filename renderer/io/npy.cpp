#include <algorithm>

#include "renderer/io/formats.hpp"
#include "renderer/io/stream.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// What follows `'key':` in the header's Python dictionary.
std::string_view after_key(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) fail("the header lacks its '{}'", key);
  return trimmed(dictionary.substr(colon + 1));
}

/// From a description such as '<i2'.
void read_type(std::string_view text, Layout& layout) {
  const auto words = split(text, "'\",");
  std::string_view code = words.empty() ? "?" : words[0];
  layout.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (!is_one_of(code, "b1 u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8")) {
    fail("the array's type, '{}', is not a plain real number; convert it with .astype('float32')",
         printable(code));
  }
  layout.half_floats = code == "f2";
  const int bits = layout.half_floats ? 32 : 8 * (code[1] - '0');
  layout.volume.type = parse_voxel_type(fmt::format("{}{}", code[0], bits)).value_or(VoxelType::uint8);
}

}  // namespace

Layout read_npy(const fs::path& path) {
  constexpr std::size_t most_bytes = std::size_t{1} << 16;
  const Head head = read_head(path, most_bytes);
  if (!head.bytes.starts_with("\x93NUMPY")) fail("not a NumPy array: it does not start with NUMPY");
  const auto start = head.as<std::array<std::uint8_t, 12>>();
  const std::size_t prefix = start[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = prefix; i-- > 8;) length = length << 8 | start[i];
  if (prefix + length > head.bytes.size())
    fail("the header is cut short, or longer than {} bytes", most_bytes);
  const std::string_view dictionary = std::string_view(head.bytes).substr(prefix, length);

  Layout layout = layout_after(path, head.gzipped, prefix + length);
  layout.volume.format = "NumPy";
  read_type(after_key(dictionary, "descr"), layout);
  const std::string_view tuple = after_key(dictionary, "shape");
  std::vector<long long> extents;
  for (const std::string_view word : split(tuple.substr(0, tuple.find(')')), "(, L")) {
    extents.insert(extents.begin(), parse_integer(word, "the shape"));
  }
  Shape shape = guess_shape(extents);
  if (after_key(dictionary, "fortran_order").starts_with("True")) std::ranges::reverse(shape);
  set_shape(layout, shape);
  return layout;
}

}  // namespace volrender::io
