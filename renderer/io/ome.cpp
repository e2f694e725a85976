#include <algorithm>
#include <map>

#include <pugixml.hpp>

#include "renderer/io/fail.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"
#include "renderer/io/tiff_stack.hpp"

namespace volrender::io {
namespace {

long long integer(const pugi::xml_node& node, const std::string& name, long long otherwise) {
  const pugi::xml_attribute value = node.attribute(name.c_str());
  return value.empty() ? otherwise : parse_integer(value.value(), name);
}

/// The letters of the axes across images, fastest first.
std::string dimension_order(const pugi::xml_node& pixels) {
  const std::string order = pixels.attribute("DimensionOrder").as_string("XYZCT");
  if (!order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT"))) {
    fail("the OME DimensionOrder '{}' is not one like XYZCT", printable(order));
  }
  return order.substr(2);
}

void read_meaning(const pugi::xml_node& pixels, Volume& volume) {
  glm::dvec3 spacing(0.0);
  std::array<std::string, 3> units;
  for (int i = 0; i < 3; ++i) {
    const std::string name = std::string("PhysicalSize") + "XYZ"[i];
    if (const auto size = pixels.attribute(name.c_str())) {
      spacing[i] = std::abs(parse_numbers(size.value(), 1, name)[0]);
      units[i] = pixels.attribute((name + "Unit").c_str()).as_string("um");
    }
  }
  set_spacing_in_units(volume, spacing, units, "OME's PhysicalSize");
  std::vector<std::string> names;
  for (const pugi::xml_node& channel : pixels.children("Channel")) {
    if (const auto name = channel.attribute("Name")) names.push_back(printable(name.value()));
  }
  if (std::ssize(names) == volume.channels) volume.channel_names = names;
}

/// The pages of each file that the XML refers to, listed once.
class Files {
 public:
  Files(TiffFile& first, const pugi::xml_node& root, Layout& layout) : root_(root), layout_(layout) {
    layout_.files = {first.path()};
    pages_.push_back(first.pages());
  }

  const std::vector<TiffPage>& pages(std::size_t file) const { return pages_[file]; }

  /// A file may have been renamed, but it keeps its UUID.
  std::size_t index_of(const pugi::xml_node& uuid) {
    const std::string name = uuid.attribute("FileName").value();
    if (name.empty() || std::string_view(uuid.child_value()) == root_.attribute("UUID").value()) return 0;
    const auto [entry, is_new] = indices_.try_emplace(name, pages_.size());
    if (is_new) {
      const fs::path path = find_ignoring_case(layout_.files[0].parent_path() / name);
      pages_.push_back(in_file(path, [&] { return TiffFile(path).pages(); }));
      layout_.files.push_back(path);
    }
    return entry->second;
  }

 private:
  pugi::xml_node root_;
  Layout& layout_;
  std::vector<std::vector<TiffPage>> pages_;
  std::map<std::string, std::size_t> indices_;
};

}  // namespace

TiffStack read_ome(TiffFile& file, const std::string& xml) {
  pugi::xml_document document;
  if (const auto parsed = document.load_string(xml.c_str()); !parsed) {
    fail("the OME-XML is corrupt: {}", parsed.description());
  }
  const pugi::xml_node root = document.document_element();
  const pugi::xml_node pixels = root.child("Image").child("Pixels");
  if (pixels.empty())
    fail("its OME-XML describes no image; open the first file of the set, or use `bfconvert`");

  const SliceFormat format = file.page().format;
  const std::string letters = dimension_order(pixels);
  // With no depth, a film is shown as a stack, and so are the many channels that tifffile makes of a bare
  // array.
  const bool many_channels =
      integer(pixels, "SizeT", 1) == 1 && integer(pixels, "SizeC", 1) / format.samples > 4;
  const char depth = integer(pixels, "SizeZ", 1) != 1 ? 'Z' : many_channels ? 'C' : 'T';
  Shape shape;
  for (const char letter : letters) {
    const long long size = integer(pixels, std::string("Size") + letter, 1);
    const char role = letter == 'Z' ? depth : letter;
    shape.emplace_back(letter == depth ? Axis::z
                       : role == 'C'   ? Axis::channel
                                       : Axis::frame,
                       letter == 'C' ? std::max(size / format.samples, 1LL) : size);
  }
  TiffStack stack{stack_layout(format, shape)};
  Volume& volume = stack.layout.volume;
  check_shape(volume);
  volume.format = "OME-TIFF";
  read_meaning(pixels, volume);
  if (!root.child("Image").next_sibling("Image").empty()) {
    volume.notes.emplace_back(
        "the file has several images, and the first was read; `bfconvert -series N` takes another");
  }

  const long long count = shape[0].second * shape[1].second * shape[2].second;
  Files files(file, root, stack.layout);
  std::map<long long, std::pair<std::size_t, TiffPage>> planes;
  const auto place = [&](const pugi::xml_node& data) {
    long long plane = 0;
    for (int i = 2; i >= 0; --i) {
      plane = plane * shape[i].second +
              std::clamp(integer(data, std::string("First") + letters[i], 0), 0LL, shape[i].second);
    }
    const std::size_t index = files.index_of(data.child("UUID"));
    const std::vector<TiffPage>& pages = files.pages(index);
    long long left = integer(data, "PlaneCount", data.attribute("IFD").empty() ? count : 1);
    for (auto page = static_cast<std::size_t>(integer(data, "IFD", 0));
         page < pages.size() && plane < count && left > 0; --left) {
      planes[plane++] = {index, pages[page++]};
    }
  };
  for (const pugi::xml_node& data : pixels.children("TiffData")) place(data);
  if (pixels.child("TiffData").empty()) place({});
  if (std::ssize(planes) < count) {
    fail("its OME-XML promises {} images, but only {} are there; get a fresh copy", count, planes.size());
  }
  for (const auto& [plane, page] : planes) stack.pages.push_back(page);
  require_format(stack.pages[0].second.format, format);
  return stack;
}

}  // namespace volrender::io
