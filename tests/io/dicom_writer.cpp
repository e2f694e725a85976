#include <sstream>

#include <fmt/core.h>
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmImageWriter.h>

#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

std::string decimals(const glm::dvec3& v) { return fmt::format("{:.6f}\\{:.6f}\\{:.6f}", v.x, v.y, v.z); }

std::string number(std::size_t value, std::size_t bytes) {
  return bytes_of(std::vector{value}).substr(0, bytes);
}

}  // namespace

std::pair<std::string, std::string> dicom_short(int value) { return {"US", number(value, 2)}; }

Dicom dicom_image(const Volume& volume, const std::string& series) {
  const glm::dvec3 spacing = volume.geometry.spacing();
  const glm::dmat3& axes = volume.geometry.axes;
  const int bits = static_cast<int>(8 * size_of(volume.type));
  static int instances = 0;
  return {
      {0x00080016, {"UI", volume.dims.z == 1 ? "1.2.840.10008.5.1.4.1.1.2" : "1.2.840.10008.5.1.4.1.1.2.1"}},
      {0x00080018, {"UI", fmt::format("2.25.{}", ++instances)}},
      {0x00080060, {"CS", "CT"}},
      {0x0008103e, {"LO", "Scan " + series}},
      {0x0020000e, {"UI", "2.25.0." + series}},
      {0x00200011, {"IS", series}},
      {0x00200032, {"DS", decimals(volume.geometry.origin)}},
      {0x00200037, {"DS", decimals(axes[0] / spacing.x) + "\\" + decimals(axes[1] / spacing.y)}},
      {0x00280002, dicom_short(1)},
      {0x00280004, {"CS", "MONOCHROME2"}},
      {0x00280008, {"IS", std::to_string(volume.dims.z)}},
      {0x00280010, dicom_short(volume.dims.y)},
      {0x00280011, dicom_short(volume.dims.x)},
      {0x00280030, {"DS", fmt::format("{:.6f}\\{:.6f}", spacing.y, spacing.x)}},
      {0x00280100, dicom_short(bits)},
      {0x00280101, dicom_short(bits)},
      {0x00280102, dicom_short(bits - 1)},
      {0x00280103, dicom_short(name_of(volume.type)[0] == 'i' ? 1 : 0)},
      {0x7fe00010, {bits == 8 ? "OB" : "OW", bytes_of(volume)}}};
}

std::string dicom_elements(const Dicom& elements, bool implicit) {
  std::string bytes;
  for (auto [tag, element] : elements) {
    auto& [kind, value] = element;
    if (value.size() % 2 == 1) value += kind == "UI" ? '\0' : ' ';
    bytes += number(tag >> 16, 2) + number(tag, 2) + (implicit ? "" : kind);
    const bool is_long = kind[0] == 'O' || kind == "SQ";
    if (is_long && !implicit) bytes += number(0, 2);
    bytes += number(value.size(), is_long || implicit ? 4 : 2) + value;
  }
  return bytes;
}

std::pair<std::string, std::string> dicom_sequence(const std::vector<Dicom>& items) {
  std::string bytes;
  for (const Dicom& item : items) bytes += dicom_elements({{0xfffee000, {"", dicom_elements(item)}}}, true);
  return {"SQ", bytes};
}

std::string dicom_file(const Dicom& elements) {
  const std::string meta = dicom_elements({{0x00020002, elements.at(0x00080016)},
                                           {0x00020003, elements.at(0x00080018)},
                                           {0x00020010, {"UI", "1.2.840.10008.1.2.1"}}});
  return std::string(128, '\0') + "DICM" + dicom_elements({{0x00020000, {"UL", number(meta.size(), 4)}}}) +
         meta + dicom_elements(elements);
}

std::string dicom_compressed(const std::string& file, const std::string& syntax_uid) {
  gdcm::Trace::WarningOff();
  std::istringstream input(file);
  gdcm::ImageReader reader;
  reader.SetStream(input);
  EXPECT_TRUE(reader.Read());
  const gdcm::TransferSyntax syntax = gdcm::TransferSyntax::GetTSType(syntax_uid.c_str());
  gdcm::ImageChangeTransferSyntax change;
  change.SetTransferSyntax(syntax);
  change.SetInput(reader.GetImage());
  EXPECT_TRUE(change.Change());
  reader.GetFile().GetDataSet().Replace(change.GetOutput().GetDataElement());
  reader.GetFile().GetHeader().Clear();
  reader.GetFile().GetHeader().SetDataSetTransferSyntax(syntax);
  std::ostringstream output;
  gdcm::Writer writer;
  writer.SetFile(reader.GetFile());
  writer.SetStream(output);
  EXPECT_TRUE(writer.Write());
  return output.str();
}

}  // namespace volrender::test
