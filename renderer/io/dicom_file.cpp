#include <algorithm>
#include <fstream>
#include <map>

#include <gdcmMediaStorage.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>
#include <glm/geometric.hpp>

#include "renderer/io/dicom.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

const gdcm::Tag pixel_data(0x7fe00010);

/// The elements of a data set, or of an item in a sequence. Missing ones are empty.
class Elements {
 public:
  Elements() = default;
  explicit Elements(const gdcm::DataSet& set) : set_(&set) {}

  std::string_view bytes(std::uint32_t tag) const {
    const gdcm::ByteValue* value = has(tag) ? set_->GetDataElement(gdcm::Tag(tag)).GetByteValue() : nullptr;
    return value != nullptr ? std::string_view(value->GetPointer(), value->GetLength()) : "";
  }

  ShortText text(std::uint32_t tag) const {
    ShortText result{};
    printable(trimmed(bytes(tag)), result.size()).copy(result.data(), result.size() - 1);
    return result;
  }

  /// Of a binary value, which GDCM has brought to native order.
  template <class T>
  T binary(std::uint32_t tag, T otherwise) const {
    if (bytes(tag).size() >= sizeof(T)) bytes(tag).copy(reinterpret_cast<char*>(&otherwise), sizeof(T));
    return otherwise;
  }

  /// Of a value in decimal text: `count` numbers, or none.
  std::vector<double> numbers(std::uint32_t tag, std::size_t count, std::string_view name) const {
    std::string words(trimmed(bytes(tag)));
    std::ranges::replace(words, '\\', ' ');
    std::ranges::replace(words, ',', '.');  // Some writers follow their locale
    return trimmed(words).empty() ? std::vector<double>{} : parse_numbers(words, count, name);
  }

  double number(std::uint32_t tag, std::string_view name, double otherwise) const {
    const auto values = numbers(tag, 1, name);
    return values.empty() ? otherwise : values[0];
  }

  Elements item(std::uint32_t tag, std::size_t index = 0) const {
    if (!has(tag)) return {};
    // GDCM parses a sequence of implicit type anew at each call.
    auto& sequence = sequences_[tag];
    if (!sequence) sequence = set_->GetDataElement(gdcm::Tag(tag)).GetValueAsSQ();
    if (!sequence || index >= sequence->GetNumberOfItems()) return {};
    return Elements(sequence->GetItem(index + 1).GetNestedDataSet());
  }

 private:
  bool has(std::uint32_t tag) const { return set_ != nullptr && set_->FindDataElement(gdcm::Tag(tag)); }

  const gdcm::DataSet* set_ = nullptr;
  mutable std::map<std::uint32_t, gdcm::SmartPointer<gdcm::SequenceOfItems>> sequences_;
};

/// Takes what is stated from the data set itself or, if `grouped`, from a functional group's sequences.
void read_placement(const Elements& source, bool grouped, DicomFrame& frame) {
  const auto part = [&](std::uint32_t tag) { return grouped ? source.item(tag) : source; };
  const Elements measures = part(0x00289110);
  if (const auto pixel = measures.numbers(0x00280030, 2, "Pixel Spacing"); !pixel.empty()) {
    frame.spacing = {pixel[1], pixel[0], frame.spacing.z};
  }
  frame.spacing.z = measures.number(0x00180088, "Spacing Between Slices",
                                    measures.number(0x00180050, "Slice Thickness", frame.spacing.z));
  if (const auto position = part(0x00209113).numbers(0x00200032, 3, "Image Position"); !position.empty()) {
    frame.position = vector_at(position.data());
    frame.placed = true;
  }
  if (const auto cosines = part(0x00209116).numbers(0x00200037, 6, "Image Orientation"); !cosines.empty()) {
    frame.along_row = vector_at(cosines.data());
    frame.along_column = vector_at(&cosines[3]);
  }
  const Elements values = part(0x00289145);
  frame.rescale = {values.number(0x00281053, "Rescale Slope", frame.rescale.slope),
                   values.number(0x00281052, "Rescale Intercept", frame.rescale.intercept)};
  if (frame.rescale.slope == 0.0) frame.rescale.slope = 1.0;
  if (grouped) frame.time_order += part(0x00209111).binary<std::uint32_t>(0x00209128, 0);
}

void read_pixel_format(const Elements& top, DicomFrame& frame) {
  const auto number = [&](std::uint32_t tag, int otherwise) {
    return top.binary<std::uint16_t>(tag, otherwise);
  };
  const int bits = number(0x00280100, 0);
  const bool is_signed = number(0x00280103, 0) != 0;
  const int samples = number(0x00280002, 1);
  const auto type = parse_voxel_type(fmt::format("{}{}", is_signed ? 'i' : 'u', bits));
  frame.bits_stored = number(0x00280101, bits);
  // A file of another kind may share the folder, so this is refused only once its series is chosen.
  if (!type || frame.bits_stored > bits || (samples != 1 && samples != 3)) frame.bits_stored = 0;
  // Old files may keep their bits high in a word. A codec gives the values themselves.
  const int high_bit = number(0x00280102, 0);
  if (!frame.compressed && high_bit < bits) frame.lowest_bit = std::max(high_bit + 1 - frame.bits_stored, 0);
  frame.format = {checked_extent(number(0x00280011, 0)), checked_extent(number(0x00280010, 0)), samples,
                  type.value_or(VoxelType::uint8), samples == 3};
  frame.photometric = top.text(0x00280004);
  frame.separate_samples = number(0x00280006, 0) != 0;
  frame.padded = !top.bytes(0x00280120).empty();
  const auto stored = [&](int value) { return is_signed ? static_cast<std::int16_t>(value) : value; };
  const int padding = stored(number(0x00280120, 0));
  const int limit = stored(number(0x00280121, padding));
  frame.padding_low = std::min(padding, limit);
  frame.padding_high = std::max(padding, limit);
}

/// Whether the stream has just passed the tag and length of the pixel data.
bool is_at_pixels(const File& file, std::size_t offset, const gdcm::TransferSyntax& syntax) {
  const std::string_view tag = syntax.GetSwapCode() == gdcm::SwapCode::BigEndian
                                   ? std::string_view("\x7f\xe0\x00\x10", 4)
                                   : std::string_view("\xe0\x7f\x10\x00", 4);
  std::string before(12, '\0');
  if (offset < before.size() || offset > file.size()) return false;
  file.read(offset - before.size(), reinterpret_cast<std::byte*>(before.data()), before.size());
  return before.starts_with(tag) || before.substr(4, 4) == tag;
}

std::vector<DicomFrame> frames_of(const File& file, const gdcm::Reader& reader) {
  const gdcm::TransferSyntax& syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  const Elements top(reader.GetFile().GetDataSet());
  DicomFrame common;
  common.pixel_offset = reader.GetStreamCurrentPosition();
  if (!is_at_pixels(file, common.pixel_offset, syntax)) {
    gdcm::MediaStorage kind;
    kind.SetFromHeader(reader.GetFile().GetHeader());
    const bool is_image = !kind.IsUndefined() && gdcm::MediaStorage::IsImage(kind);
    if (top.bytes(0x00280100).empty() && (!is_image || !top.bytes(0x0040a040).empty())) return {};
    if (syntax.IsEncoded()) fail("deflated DICOM is not supported; convert it with `gdcmconv --raw IN OUT`");
    fail("the file ends before its pixel data, or has it in floats; get a fresh copy, or use `dcm2niix`");
  }
  std::string_view(syntax.GetString()).copy(common.transfer_syntax.data(), common.transfer_syntax.size() - 1);
  common.compressed = syntax.IsEncapsulated();
  common.big_endian = syntax == gdcm::TransferSyntax::ExplicitVRBigEndian ||
                      syntax == gdcm::TransferSyntax::ImplicitVRBigEndianPrivateGE;
  common.series_uid = top.text(0x0020000e);
  common.instance_uid = top.text(0x00080018);
  common.description = top.text(0x0008103e);
  common.modality = top.text(0x00080060);
  common.series_number = top.number(0x00200011, "Series Number", 0.0);
  common.instance_number = top.number(0x00200013, "Instance Number", 0.0);
  common.time_order =
      top.number(0x00200100, "Temporal Position", top.number(0x00200012, "Acquisition Number", 0.0));
  common.mosaic = top.bytes(0x00080008).find("MOSAIC") != std::string_view::npos;
  common.rescale.slope = top.number(0x3004000e, "Dose Grid Scaling", 1.0);
  read_pixel_format(top, common);
  read_placement(top.item(0x00540022), false, common);  // Nuclear medicine places its detector
  read_placement(top, false, common);
  read_placement(top.item(0x52009229), true, common);

  const double count = top.number(0x00280008, "Number of Frames", 1.0);
  constexpr double most_frames = 200'000;
  if (count > std::min(most_frames, static_cast<double>(file.size()))) {
    fail("it claims {} frames in {} bytes; the limit is {} frames", count, file.size(), most_frames);
  }
  common.file_frames = static_cast<int>(std::max(count, 1.0));
  std::vector<DicomFrame> frames(common.file_frames, common);
  const auto offsets = top.numbers(0x3004000c, frames.size(), "Grid Frame Offset Vector");
  const glm::dvec3 normal = glm::cross(common.along_row, common.along_column);
  for (int index = 0; index < common.file_frames; ++index) {
    DicomFrame& frame = frames[index];
    frame.index = index;
    const double gap = common.spacing.z != 0.0 ? common.spacing.z : 1.0;
    frame.position += normal * (offsets.empty() ? gap * index : offsets[index] - offsets[0]);
    read_placement(top.item(0x52009230, index), true, frame);
  }
  return frames;
}

}  // namespace

std::vector<DicomFrame> read_dicom_header(const fs::path& path) {
  const File file(path);
  std::ifstream stream(path, std::ios::binary);
  gdcm::Reader reader;
  reader.SetStream(stream);
  if (!reader.ReadUpToTag(pixel_data, {pixel_data})) fail("the DICOM header is cut short or corrupt");
  try {
    return frames_of(file, reader);
  } catch (const Error& error) {
    const Elements top(reader.GetFile().GetDataSet());
    DicomFrame frame{.series_uid = top.text(0x0020000e)};
    // The series is certain only if the file goes on after naming it.
    if (frame.series_uid[0] == '\0' || top.bytes(0x00200011).empty()) throw;
    std::string_view(error.what()).copy(frame.problem.data(), frame.problem.size() - 1);
    return {frame};
  }
}

}  // namespace volrender::io
