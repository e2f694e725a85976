// libpng's simplified interface would apply gamma to the values.
#include "renderer/io/png_slice.hpp"

#include <png.h>

#include "renderer/io/convert.hpp"
#include "renderer/io/stored_png.hpp"

namespace volrender::io {
namespace {

class PngReader {
 public:
  explicit PngReader(const fs::path& path) : file_(path), stored_(file_) {}
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  SliceFormat read_format() {
    png_ = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char* cause) { fail_as_corrupt_png(cause); },
        [](png_structp, const char*) {});
    info_ = png_create_info_struct(png_);
    png_set_read_fn(png_, &stored_, [](png_structp png, png_bytep bytes, std::size_t count) {
      static_cast<StoredPng*>(png_get_io_ptr(png))->read(bytes, count);
    });
    png_set_crc_action(png_, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_read_info(png_, info_);
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) png_set_palette_to_rgb(png_);
    png_set_packing(png_);
    png_set_strip_alpha(png_);
    png_set_swap(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const int samples = png_get_channels(png_, info_);
    const SliceFormat format{
        checked_extent(png_get_image_width(png_, info_)), checked_extent(png_get_image_height(png_, info_)),
        samples, png_get_bit_depth(png_, info_) == 16 ? VoxelType::uint16 : VoxelType::uint8, samples == 3};
    require_plausible(format, file_.size());
    return format;
  }

  void read_pixels(std::byte* pixels) {
    std::vector<png_bytep> rows(png_get_image_height(png_, info_));
    for (std::size_t y = 0; y < rows.size(); ++y) {
      rows[y] = reinterpret_cast<png_bytep>(pixels) + y * png_get_rowbytes(png_, info_);
    }
    png_read_image(png_, rows.data());
    png_read_end(png_, nullptr);
  }

 private:
  File file_;
  StoredPng stored_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

}  // namespace

SliceFormat png_format(const fs::path& path) { return PngReader(path).read_format(); }

void read_png_slice(const fs::path& path, const SliceFormat& expected, const SliceTarget& target) {
  PngReader reader(path);
  require_format(reader.read_format(), expected);
  if (expected.samples == 1) return reader.read_pixels(target.first_sample);
  const std::size_t width = size_of(expected.type);
  std::vector<std::byte> pixels(expected.pixels() * expected.samples * width);
  reader.read_pixels(pixels.data());
  for (int sample = 0; sample < expected.samples; ++sample) {
    gather(&pixels[sample * width], expected.samples, target.first_sample + sample * target.sample_bytes,
           expected.pixels(), width);
  }
}

}  // namespace volrender::io
