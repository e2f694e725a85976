#include <algorithm>

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// Fills in what the options leave open from a name such as a_64x64x32_uint16.raw.
void read_name(const fs::path& path, ReadOptions& options) {
  const std::string name = lower_case(with_extension(path, "").filename().string());
  const auto is_number = [](std::string_view word) { return parse_number<long long>(word).has_value(); };
  auto words = split(name, "_-. ");
  std::ranges::reverse(words);  // The description comes after any title
  for (const std::string_view word : words) {
    if (!options.type) options.type = parse_voxel_type(word);
    const auto sizes = split(word.substr(std::min(word.find_first_of("0123456789"), word.size())), "x");
    if (options.dims || sizes.size() != 3 || !std::ranges::all_of(sizes, is_number)) continue;
    options.dims.emplace();
    for (int i = 0; i < 3; ++i) (*options.dims)[i] = checked_extent(parse_integer(sizes[i], "the name"));
  }
}

std::optional<Layout> read_sidecar(const fs::path& path) {
  for (const auto& [extension, read] : {std::pair{".nhdr", &read_nrrd}, std::pair{".mhd", &read_metaimage}}) {
    const fs::path header = find_ignoring_case(with_extension(path, extension));
    if (fs::exists(header)) return in_file(header, std::bind_front(read, header));
  }
  return std::nullopt;
}

}  // namespace

Layout read_raw(const fs::path& path, const ReadOptions& given) {
  ReadOptions options = given;
  const std::optional<Layout> sidecar = options.dims && options.type ? std::nullopt : read_sidecar(path);
  Layout layout = sidecar.value_or(Layout{});
  if (sidecar) {
    layout.volume.format = "raw, with a " + layout.volume.format + " header";
  } else {
    layout.volume.format = "raw";
    read_name(path, options);
    if (!options.dims || !options.type) {
      fail(
          "nothing gives the {} of these {} bytes of raw data; add --dims X,Y,Z and --type TYPE, put a "
          ".nhdr or .mhd beside the file, or name it like a_64x64x32_uint16.raw",
          options.dims ? "voxel type" : "dimensions", File(path).size());
    }
  }
  // A header that was copied along with its data may still name the original.
  if (!sidecar || !layout.detached || layout.files.size() != 1 || !fs::exists(layout.files[0]) ||
      !fs::equivalent(layout.files[0], path)) {
    const bool compressed = is_named_gz(path) || extension_of(path) == ".zraw";
    if (layout.encoding != Encoding::text) layout.encoding = compressed ? Encoding::deflate : Encoding::raw;
    layout.offset = 0;
  }
  layout.files = {path};
  layout.detached = false;
  layout.surplus = Surplus::refused;
  layout.volume.dims = options.dims.value_or(layout.volume.dims);
  layout.volume.type = options.type.value_or(layout.volume.type);
  layout.big_endian |= options.big_endian;
  if (options.header_bytes > 0) layout.skip_bytes = options.header_bytes;
  return layout;
}

}  // namespace volrender::io
