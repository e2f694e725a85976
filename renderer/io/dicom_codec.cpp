#include <cstring>
#include <sstream>

#include <gdcmImage.h>
#include <gdcmJPEG2000Codec.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmSequenceOfFragments.h>

#include "renderer/io/dicom.hpp"
#include "renderer/io/fail.hpp"

namespace volrender::io {
namespace {

gdcm::PixelFormat pixel_format_of(const DicomFrame& frame) {
  const VoxelType type = frame.format.type;
  return gdcm::PixelFormat(frame.format.samples, 8 * size_of(type), frame.bits_stored, frame.bits_stored - 1,
                           name_of(type).starts_with("int") ? 1 : 0);
}

/// Each kind of JPEG has sizes of its own, which GDCM does not hold against the header's.
bool has_stated_size(const DicomFrame& frame, gdcm::TransferSyntax syntax, const std::string& compressed) {
  gdcm::JPEGCodec jpeg;
  gdcm::JPEGLSCodec jpeg_ls;
  gdcm::JPEG2000Codec jpeg_2000;
  for (gdcm::ImageCodec* codec : std::array<gdcm::ImageCodec*, 3>{&jpeg, &jpeg_ls, &jpeg_2000}) {
    if (!codec->CanDecode(syntax)) continue;
    if (codec == &jpeg) jpeg.SetPixelFormat(pixel_format_of(frame));
    std::istringstream stream(compressed);
    return codec->GetHeaderInfo(stream, syntax) &&
           std::cmp_equal(codec->GetDimensions()[0], frame.format.width) &&
           std::cmp_equal(codec->GetDimensions()[1], frame.format.height) &&
           codec->GetPixelFormat().GetPixelSize() == pixel_format_of(frame).GetPixelSize();
  }
  return true;
}

}  // namespace

void volrender_decode_dicom_frame(const DicomFrame& frame, const std::string& compressed, std::byte* pixels) {
  gdcm::Fragment fragment;
  fragment.SetByteValue(compressed.data(), static_cast<std::uint32_t>(compressed.size()));
  const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = new gdcm::SequenceOfFragments;
  fragments->AddFragment(fragment);
  gdcm::DataElement element(gdcm::Tag(0x7fe0, 0x0010));
  element.SetValue(*fragments);

  const SliceFormat& format = frame.format;
  gdcm::Image image;
  image.SetNumberOfDimensions(2);
  image.SetDimension(0, format.width);
  image.SetDimension(1, format.height);
  image.SetPixelFormat(pixel_format_of(frame));
  image.SetPhotometricInterpretation(
      format.color ? gdcm::PhotometricInterpretation::GetPIType(frame.photometric.data())
                   : gdcm::PhotometricInterpretation::MONOCHROME2);
  image.SetTransferSyntax(gdcm::TransferSyntax::GetTSType(frame.transfer_syntax.data()));
  image.SetDataElement(element);
  if (!has_stated_size(frame, image.GetTransferSyntax(), compressed)) {
    fail("the compressed pixels are corrupt, or are not the {}x{} {} that the header says", format.width,
         format.height, name_of(format.type));
  }
  // GDCM may change the format to the one that it finds, and would then overrun the frame.
  std::vector<char> decoded(frame.size_bytes());
  if (!image.GetBuffer(decoded.data()) || image.GetBufferLength() != decoded.size()) {
    fail("the compressed pixels are corrupt, or of a kind that GDCM lacks ({})",
         frame.transfer_syntax.data());
  }
  std::memcpy(pixels, decoded.data(), decoded.size());
}

}  // namespace volrender::io
