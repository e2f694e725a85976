// Teem parses and checks the fields that describe the array. It never sees the others: it would open the
// files they name, and it copies long lines into buffers of a fixed size.
#include <teem/nrrd.h>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <mutex>

#include "renderer/io/data_files.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

constexpr std::string_view array_fields =
    "|type|dimension|sizes|spacings|axis mins|axis maxs|centers|centerings|kinds|units|space|space dimension|"
    "space directions|space origin|space units|";

void read_key_value(Volume& volume, const std::string& key, std::string_view value) {
  if (key == "modality" || key == "0008|0060") volume.modality = parse_modality(value);
  if (key.starts_with("segment0_") || key.starts_with("segmentation_")) volume.labels = true;
}

Encoding parse_encoding(const std::string& name) {
  if (name == "raw") return Encoding::raw;
  if (name == "gzip" || name == "gz") return Encoding::deflate;
  if (name == "ascii" || name == "text" || name == "txt") return Encoding::text;
  fail(
      "NRRD with {} encoding is not supported; convert it with `teem-unu save -f nrrd -e gzip "
      "-i IN -o OUT.nrrd`",
      printable(name));
}

/// Teem would read "1,5" as 1.
void require_numbers(const std::string& key, std::string_view value) {
  for (const std::string_view word : split(value)) {
    if (key == "sizes") {
      checked_extent(parse_integer(word, key));
    } else if (lower_case(word) != "nan") {
      parse_numbers(word, 1, key);
    }
  }
}

/// Takes the fields about storage into the layout, and returns a header of the array's fields for Teem.
std::string read_storage(const fs::path& path, Layout& layout) {
  const std::string text = read_text_header(path);
  std::string_view rest = text;
  skip_byte_order_mark(rest);
  if (!take_line(rest).starts_with("NRRD")) fail("not a NRRD header: it does not start with NRRD");
  std::string fields = "NRRD0005\n";
  std::string encoding;
  std::string endian;
  while (!rest.empty()) {
    const std::string_view line = trimmed(take_line(rest));
    if (line.empty()) {
      layout.files = layout.detached ? layout.files : std::vector{path};
      if (!layout.detached && extension_of(path) != ".nhdr") break;
    }
    if (line.empty() || line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) fail("the header line '{}' has no colon", printable(line));
    const std::string key = lower_case(trimmed(line.substr(0, colon)));
    const bool is_pair = line.substr(colon).starts_with(":=");
    const std::string_view value = trimmed(line.substr(colon + (is_pair ? 2 : 1)));
    if (key == "byte skip" || key == "byteskip") {  // Some writers give it as a pair
      const long long skip = parse_integer(value, key);
      if (skip < -1) fail("byte skip is {}, but must be -1 or more", skip);
      layout.at_end = skip == -1;
      layout.skip_bytes = std::max(skip, 0LL);
    } else if (is_pair) {
      read_key_value(layout.volume, key, value);
    } else if (key == "line skip" || key == "lineskip") {
      const long long skip = parse_integer(value, key);
      if (skip < 0) fail("line skip is {}, but must be 0 or more", skip);
      layout.skip_lines = skip;
    } else if (key == "encoding") {
      encoding = lower_case(value);
    } else if (key == "endian") {
      endian = lower_case(value);
    } else if (key == "data file" || key == "datafile") {
      set_data_files(layout, path, value, rest);
      if (value.starts_with("LIST")) break;
    } else if (array_fields.find("|" + key + "|") != std::string_view::npos) {
      constexpr std::size_t longest_value = 480;
      if (value.size() > longest_value) fail("the {} field is longer than {} characters", key, longest_value);
      if (key == "sizes" || key == "spacings" || key.starts_with("axis m")) require_numbers(key, value);
      fields += fmt::format("{}: {}\n", key, printable(value, longest_value));
    } else if (nrrdField_unknown == airEnumVal(nrrdField, printable(key).c_str())) {
      fail("the header has the unknown field '{}'", printable(key));
    }
  }
  if (layout.files.empty()) fail("the header is cut short, or lacks its 'data file' field");
  if (!layout.detached) layout.offset = text.size() - rest.size();
  if (encoding.empty()) fail("the header lacks its 'encoding' field");
  layout.encoding = parse_encoding(encoding);
  layout.big_endian = endian == "big";
  if (layout.encoding == Encoding::text) return fields + "encoding: ascii\n";
  return fields + "encoding: raw\n" + (endian.empty() ? "" : "endian: " + printable(endian) + "\n");
}

/// Teem gives a line for each call on the stack; the last has the cause, and the one before it the field.
[[noreturn]] void fail_with_teem_error() {
  const std::unique_ptr<char, decltype(&std::free)> text(biffGetDone(NRRD), std::free);
  const auto lines = split(text.get(), "\n");
  std::string cause;
  for (std::size_t i = lines.size() - std::min<std::size_t>(lines.size(), 2); i < lines.size(); ++i) {
    const std::string_view line = lines[i].substr(lines[i].find(": ") + 1);
    if (i + 1 == lines.size() || line.find("parsing") != std::string_view::npos) cause += line;
  }
  fail("the NRRD header is wrong:{}", printable(cause, 200));
}

std::shared_ptr<Nrrd> parse_fields(const std::string& fields) {
  static std::mutex teem_error_list;
  const std::lock_guard lock(teem_error_list);
  std::shared_ptr<Nrrd> nrrd(nrrdNew(), nrrdNuke);
  const std::shared_ptr<NrrdIoState> state(nrrdIoStateNew(), nrrdIoStateNix);
  state->skipData = 1;
  const locale_t before = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));  // Teem parses with sscanf
  const int status = nrrdStringRead(nrrd.get(), fields.c_str(), state.get());
  freelocale(uselocale(before));
  if (status != 0) fail_with_teem_error();
  return nrrd;
}

VoxelType voxel_type(int type) {
  using enum VoxelType;
  constexpr std::array types{int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64};
  if (type < nrrdTypeChar || type > nrrdTypeDouble) fail("NRRD blocks are not numbers, and cannot be drawn");
  return types[type - nrrdTypeChar];
}

/// Sets the extents and their order, and returns the file's axes for x, y and z.
std::vector<const NrrdAxisInfo*> assign_axes(const Nrrd& nrrd, Layout& layout) {
  const auto is_spatial = [&](const NrrdAxisInfo& axis) {
    if (nrrd.dim <= 3 && nrrdKindSize(axis.kind) == 0) return true;
    if (std::any_of(nrrd.axis, nrrd.axis + nrrd.dim,
                    [](auto& a) { return !std::isnan(a.spaceDirection[0]); })) {
      return !std::isnan(axis.spaceDirection[0]);
    }
    // With nothing to go by, a short first axis of four or more is taken for channels.
    if (axis.kind == nrrdKindUnknown) return &axis != nrrd.axis || axis.size > 4 || !std::isnan(axis.spacing);
    return axis.kind == nrrdKindDomain || axis.kind == nrrdKindSpace;
  };
  std::vector<const NrrdAxisInfo*> spatial;
  Shape shape;
  const auto unused = [&](Axis axis) {
    return std::ranges::count(shape, axis, &Shape::value_type::first) == 0;
  };
  for (unsigned i = 0; i < nrrd.dim; ++i) {
    const NrrdAxisInfo& axis = nrrd.axis[i];
    const auto extent = static_cast<long long>(axis.size);
    if (is_spatial(axis) && spatial.size() < 3) {
      shape.emplace_back(static_cast<Axis>(spatial.size()), extent);
      spatial.push_back(&axis);
    } else if (extent != 1) {
      const bool like_time =
          axis.kind == nrrdKindTime || is_spatial(axis) || (extent > 4 && nrrdKindSize(axis.kind) == 0);
      const bool frames = unused(Axis::frame) && (like_time || !unused(Axis::channel));
      shape.emplace_back(frames ? Axis::frame : Axis::channel, extent);
    }
  }
  set_shape(layout, shape);
  check_shape(layout.volume);
  return spatial;
}

void read_geometry(const Nrrd& nrrd, const std::vector<const NrrdAxisInfo*>& axes, Volume& volume) {
  const bool directed = nrrd.spaceDim >= 3 && !std::isnan(axes[0]->spaceDirection[0]);
  glm::dvec3 spacing;
  std::array<std::string, 3> units;
  for (int i = 0; i < 3; ++i) {
    const NrrdAxisInfo& axis = *axes[i];
    const char* unit = directed ? nrrd.spaceUnits[i] : axis.units;
    units[i] = unit != nullptr ? unit : "";
    if (directed) {
      volume.geometry.axes[i] = vector_at(axis.spaceDirection);
      spacing[i] = volume.geometry.spacing()[i];
      continue;
    }
    const double cell = axis.center == nrrdCenterNode ? 0.0 : 1.0;
    spacing[i] =
        !std::isnan(axis.spacing) ? axis.spacing : (axis.max - axis.min) / (volume.dims[i] - 1 + cell);
    if (std::isfinite(axis.min + spacing[i])) volume.geometry.origin[i] = axis.min + cell * spacing[i] / 2;
  }
  if (nrrd.spaceDim >= 3 && !std::isnan(nrrd.spaceOrigin[0]))
    volume.geometry.origin = vector_at(nrrd.spaceOrigin);
  if (directed) volume.orientation_source = "the header's space directions";
  set_spacing_in_units(volume, spacing, units,
                       directed ? volume.orientation_source : "the header's spacings");

  const std::string_view space = nrrd.space != nrrdSpaceUnknown ? airEnumStr(nrrdSpace, nrrd.space) : "";
  if (space.find("-superior") == std::string_view::npos) return;
  set_anatomical(volume, {space.starts_with("right") ? -1 : 1,
                          space.find("anterior") != std::string_view::npos ? -1 : 1, 1});
  if (!directed) volume.orientation_source = "the header's space";
  if (volume.unit.empty()) volume.unit = "mm";
}

}  // namespace

Layout read_nrrd(const fs::path& path) {
  Layout layout;
  const auto nrrd = parse_fields(read_storage(path, layout));
  layout.volume.format = "NRRD";
  layout.volume.type = voxel_type(nrrd->type);
  read_geometry(*nrrd, assign_axes(*nrrd, layout), layout.volume);
  return layout;
}

}  // namespace volrender::io
