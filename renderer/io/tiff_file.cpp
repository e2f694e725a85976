#include "renderer/io/tiff_file.hpp"

#include <tiffio.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "renderer/io/convert.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

template <class T>
T field(TIFF* tiff, std::uint32_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

int keep_error(TIFF* /*tiff*/, void* text, const char* /*module*/, const char* format, va_list arguments) {
  std::array<char, 200> cause{};
  std::vsnprintf(cause.data(), cause.size(), format, arguments);
  *static_cast<std::string*>(text) = cause.data();
  return 1;
}

/// Most warnings are about makers' private tags, but these mean that pixels or pages are lost.
int keep_warning(TIFF* tiff, void* text, const char* module, const char* format, va_list arguments) {
  const bool serious =
      module != nullptr && is_one_of(module, "JPEGLib PackBitsDecode _TIFFCheckDirNumberAndOffset");
  return serious ? keep_error(tiff, text, module, format, arguments) : 1;
}

VoxelType voxel_type(int bits, int format) {
  const char kind = format == SAMPLEFORMAT_IEEEFP ? 'f' : format == SAMPLEFORMAT_INT ? 'i' : 'u';
  const int widened = kind == 'f' && bits == 16 ? 32 : kind == 'u' && bits < 16 ? (bits + 7) / 8 * 8 : bits;
  const auto type = parse_voxel_type(fmt::format("{}{}", kind, widened));
  if (!type || format > SAMPLEFORMAT_VOID) {
    fail("samples of {} bits in format {} are not supported; save them as 16 bits or as floats", bits,
         format);
  }
  return *type;
}

/// How a page is cut into strips or tiles.
struct Blocks {
  Blocks(TIFF* tiff, const SliceFormat& format)
      : tiled(TIFFIsTiled(tiff) != 0),
        width(tiled ? field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : format.width),
        height(tiled
                   ? field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
                   : std::min<std::size_t>(field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP), format.height)),
        samples(field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? format.samples : 1),
        bits(field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE)),
        count(tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff)) {}

  std::size_t row_bytes() const { return (width * samples * bits + 7) / 8; }

  bool tiled;
  std::size_t width, height, samples, bits;
  std::uint32_t count;
};

/// Widens unsigned values of under 16 bits, which are packed from each byte's highest bit.
void unpack(const std::byte* packed, std::size_t bits, std::size_t count, std::byte* values) {
  std::uint32_t pending = 0;
  std::size_t held = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (; held < bits; held += 8) pending = pending << 8 | std::to_integer<std::uint32_t>(*packed++);
    held -= bits;
    const std::uint32_t value = pending >> held & ((1U << bits) - 1);
    std::memcpy(values + i * ((bits + 7) / 8), &value, (bits + 7) / 8);
  }
}

}  // namespace

TiffFile::TiffFile(const fs::path& path) : path_(path), size_(File(path).size()), tiff_(nullptr, TIFFClose) {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &error_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_warning, &error_);
  tiff_.reset(TIFFOpenExt(path.c_str(), "rmc", options.get()));  // Not mapped, and strips as they are
  if (!tiff_) fail_as_corrupt();
}

void TiffFile::fail_as_corrupt() const {
  fail("the TIFF is cut short or corrupt: {}", printable(error_, 200));
}

bool TiffFile::big_endian() const { return TIFFIsBigEndian(tiff_.get()) != 0; }

bool TiffFile::is_last_page() const {
  if (TIFFLastDirectory(tiff_.get()) == 0) return false;
  // libtiff says so too if the file ends within the link to the next page, which follows the entries.
  const bool big = TIFFIsBigTIFF(tiff_.get()) != 0;
  const std::size_t count_bytes = big ? 8 : 2;
  const std::size_t start = TIFFCurrentDirOffset(tiff_.get());
  const File file(path_);
  std::array<std::byte, 8> bytes{};
  file.read(start, bytes.data(), count_bytes);
  if (big_endian()) std::reverse(bytes.begin(), bytes.begin() + count_bytes);
  file.read(start + count_bytes + std::bit_cast<std::uint64_t>(bytes) * (big ? 20 : 12), bytes.data(),
            big ? 8 : 4);
  return true;
}

std::string TiffFile::description() const {
  const char* text = field<const char*>(tiff_.get(), TIFFTAG_IMAGEDESCRIPTION);
  return text != nullptr ? text : "";
}

glm::dvec2 TiffFile::pixel_size() const {
  const glm::dvec2 resolution(field<float>(tiff_.get(), TIFFTAG_XRESOLUTION),
                              field<float>(tiff_.get(), TIFFTAG_YRESOLUTION));
  return resolution.x > 0.0 && resolution.y > 0.0 ? 1.0 / resolution : glm::dvec2(0.0);
}

bool TiffFile::resolution_in_centimetres() const {
  return field<std::uint16_t>(tiff_.get(), TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER;
}

TiffPage TiffFile::page() const {
  TIFF* tiff = tiff_.get();
  const auto number = [&](std::uint32_t tag) { return field<std::uint16_t>(tiff, tag); };
  const int photometric = number(TIFFTAG_PHOTOMETRIC);
  const int compression = number(TIFFTAG_COMPRESSION);
  if (TIFFIsCODECConfigured(compression) == 0 ||
      (photometric == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG)) {
    fail("TIFF compression {} with colour model {} is not supported; convert it with `bfconvert`",
         compression, photometric);
  }
  if (field<std::uint32_t>(tiff, TIFFTAG_IMAGEDEPTH) > 1) {
    fail("pages of several slices are not supported; save the stack with a page for each slice");
  }
  if (photometric == PHOTOMETRIC_YCBCR) TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  const int samples = number(TIFFTAG_SAMPLESPERPIXEL);
  const SliceFormat format{
      checked_extent(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)),
      checked_extent(field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH)), samples,
      voxel_type(number(TIFFTAG_BITSPERSAMPLE), number(TIFFTAG_SAMPLEFORMAT)),
      samples >= 3 && (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR)};
  require_plausible(format, size_);

  const Blocks blocks(tiff, format);
  const std::uint64_t first = TIFFGetStrileOffset(tiff, 0);
  bool plain = compression == COMPRESSION_NONE && !blocks.tiled && samples == 1 &&
               blocks.bits == 8 * size_of(format.type) && number(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
  std::size_t stored = 0;
  for (std::uint32_t block = 0; block < blocks.count; ++block) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
    const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
    if (offset == 0 || bytes == 0) fail("the TIFF is cut short or corrupt: a part of an image has no data");
    if (offset > size_ || bytes > size_ - offset) {
      fail("the file is cut short: it has {} bytes but needs at least {}", size_, offset + bytes);
    }
    plain = plain && offset == first + block * blocks.height * blocks.row_bytes();
    stored += bytes;
  }
  require_plausible({checked_extent(static_cast<long long>(blocks.width)),
                     checked_extent(static_cast<long long>(blocks.height)), static_cast<int>(blocks.samples)},
                    stored);
  if (compression == COMPRESSION_NONE && stored < format.pixels() * samples * blocks.bits / 8) {
    fail("an image of {}x{} has only {} bytes of data", format.width, format.height, stored);
  }
  return {TIFFCurrentDirOffset(tiff), format, plain ? std::optional(first) : std::nullopt};
}

std::vector<TiffPage> TiffFile::pages() {
  std::vector<TiffPage> found;
  for (;;) {
    const bool thumbnail =
        (field<std::uint32_t>(tiff_.get(), TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!thumbnail || found.empty()) found.push_back(page());
    if (is_last_page()) return found;
    if (TIFFReadDirectory(tiff_.get()) == 0) fail_as_corrupt();
  }
}

void TiffFile::read(std::uint64_t directory, const SliceFormat& expected, const SliceTarget& target) {
  TIFF* tiff = tiff_.get();
  if (TIFFCurrentDirOffset(tiff) != directory && TIFFSetSubDirectory(tiff, directory) == 0) fail_as_corrupt();
  require_format(page().format, expected);
  error_.clear();
  const Blocks blocks(tiff, expected);
  const std::size_t width = size_of(expected.type);
  const bool widened = blocks.bits != 8 * width;
  const bool direct = !blocks.tiled && blocks.samples == 1 && !widened;
  const std::size_t across = (expected.width + blocks.width - 1) / blocks.width;
  const std::size_t down = (expected.height + blocks.height - 1) / blocks.height;
  const std::size_t row_values = blocks.width * blocks.samples;
  std::vector<std::byte> buffer(direct ? 0 : blocks.height * blocks.row_bytes());
  std::vector<std::byte> wide_row(widened ? row_values * width : 0);
  for (std::uint32_t block = 0; block < blocks.count; ++block) {
    const std::size_t x = block % across * blocks.width;
    const std::size_t y = block / across % down * blocks.height;
    const std::size_t rows = std::min(blocks.height, expected.height - y);
    std::byte* corner =
        target.first_sample + block / across / down * target.sample_bytes + (y * expected.width + x) * width;
    const auto size = static_cast<tmsize_t>((blocks.tiled ? blocks.height : rows) * blocks.row_bytes());
    const auto decode = blocks.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    if (decode(tiff, block, direct ? corner : buffer.data(), size) != size || !error_.empty())
      fail_as_corrupt();
    for (std::size_t row = 0; row < rows && !direct; ++row) {
      const std::byte* values = &buffer[row * blocks.row_bytes()];
      if (widened && blocks.bits == 16) {
        std::copy_n(values, blocks.row_bytes(), wide_row.data());
        widen_half_floats(wide_row.data(), row_values);
      } else if (widened) {
        unpack(values, blocks.bits, row_values, wide_row.data());
      }
      for (std::size_t sample = 0; sample < blocks.samples; ++sample) {
        gather((widened ? wide_row.data() : values) + sample * width, blocks.samples,
               corner + sample * target.sample_bytes + row * expected.width * width,
               std::min(blocks.width, expected.width - x), width);
      }
    }
  }
}

}  // namespace volrender::io
