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
#include "renderer/io/paths.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

constexpr std::array array_fields{
    nrrdField_type,         nrrdField_dimension,  nrrdField_sizes,           nrrdField_spacings,
    nrrdField_axis_mins,    nrrdField_axis_maxs,  nrrdField_centers,         nrrdField_kinds,
    nrrdField_units,        nrrdField_space,      nrrdField_space_dimension, nrrdField_space_directions,
    nrrdField_space_origin, nrrdField_space_units};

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

/// The values of the array's fields, in the header's order, by Teem's numbers for them.
using Fields = std::vector<std::pair<int, std::string>>;

bool has(const Fields& fields, int field) {
  return std::ranges::count(fields, field, &Fields::value_type::first) > 0;
}

/// Takes the fields about storage into the layout, and returns those for Teem.
Fields read_storage(const fs::path& path, Layout& layout, std::string& endian) {
  const std::string text = read_text_header(path);
  std::string_view rest = text;
  skip_byte_order_mark(rest);
  if (!take_line(rest).starts_with("NRRD")) fail("not a NRRD header: it does not start with NRRD");
  Fields fields;
  std::string encoding;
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
    const int field = airEnumVal(nrrdField, printable(key).c_str());
    if (field == nrrdField_byte_skip) {  // Some writers give it as a pair
      const long long skip = parse_integer(value, key);
      if (skip < -1) fail("byte skip is {}, but must be -1 or more", skip);
      layout.at_end = skip == -1;
      layout.skip_bytes = std::max(skip, 0LL);
    } else if (is_pair) {
      read_key_value(layout.volume, key, value);
    } else if (field == nrrdField_line_skip) {
      const long long skip = parse_integer(value, key);
      if (skip < 0) fail("line skip is {}, but must be 0 or more", skip);
      layout.skip_lines = skip;
    } else if (field == nrrdField_encoding) {
      encoding = lower_case(value);
    } else if (field == nrrdField_endian) {
      endian = lower_case(value);
    } else if (field == nrrdField_data_file) {
      set_data_files(layout, path, value, rest);
      if (value.starts_with("LIST")) break;
    } else if (std::ranges::count(array_fields, field) > 0) {
      constexpr std::size_t longest_value = 480;
      if (value.size() > longest_value) fail("the {} field is longer than {} characters", key, longest_value);
      if (key == "sizes" || key == "spacings" || key.starts_with("axis")) require_numbers(key, value);
      if (has(fields, field)) fail("the header has two {} fields", key);
      fields.emplace_back(field, printable(value, longest_value));
    } else if (field == nrrdField_unknown) {
      fail("the header has the unknown field '{}'", printable(key));
    }
  }
  if (layout.files.empty()) fail("the header is cut short, or lacks its 'data file' field");
  if (!layout.detached) layout.offset = text.size() - rest.size();
  if (encoding.empty()) fail("the header lacks its 'encoding' field");
  layout.encoding = parse_encoding(encoding);
  return fields;
}

/// Teem gives a line for each call on the stack, and the last has the cause.
[[noreturn]] void fail_with_teem_error(std::string_view part) {
  const std::unique_ptr<char, decltype(&std::free)> text(biffGetDone(NRRD), std::free);
  const std::string_view line = split(text.get(), "\n").back();
  fail("the NRRD header is wrong{}:{}", part, printable(line.substr(line.find(": ") + 1), 200));
}

/// Field by field, because Teem's reader of whole headers leaks when it refuses one.
std::shared_ptr<Nrrd> parse_fields(Fields fields) {
  static std::mutex teem_error_list;
  const std::lock_guard lock(teem_error_list);
  std::shared_ptr<Nrrd> nrrd(nrrdNew(), nrrdNix);
  const std::shared_ptr<NrrdIoState> state(nrrdIoStateNew(), nrrdIoStateNix);
  for (auto& [field, value] : fields) {
    state->line = value.data();
    const locale_t before = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));  // Teem parses with sscanf
    const int status = nrrdFieldInfoParse[field](nullptr, nrrd.get(), state.get(), AIR_TRUE);
    freelocale(uselocale(before));
    state->line = nullptr;
    if (status != 0) fail_with_teem_error(fmt::format(" in its {} field", airEnumStr(nrrdField, field)));
  }
  for (const int field : {nrrdField_type, nrrdField_dimension, nrrdField_sizes}) {
    if (!has(fields, field)) fail("the header lacks its '{}' field", airEnumStr(nrrdField, field));
  }
  nrrd->data = nrrd.get();  // The check wants some, but does not look at it
  if (nrrdCheck(nrrd.get()) != 0) fail_with_teem_error("");
  return nrrd;
}

VoxelType voxel_type(int type) {
  using enum VoxelType;
  constexpr std::array types{int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64};
  return types.at(type - nrrdTypeChar);  // Teem has refused blocks, whose size it is never told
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
  std::string endian;
  const auto nrrd = parse_fields(read_storage(path, layout, endian));
  layout.volume.format = "NRRD";
  layout.volume.type = voxel_type(nrrd->type);
  layout.big_endian = endian == "big";
  if (layout.encoding != Encoding::text && size_of(layout.volume.type) > 1 &&
      !is_one_of(endian, "big little")) {
    fail("the header needs the line 'endian: little' or 'endian: big'");
  }
  read_geometry(*nrrd, assign_axes(*nrrd, layout), layout.volume);
  return layout;
}

}  // namespace volrender::io
