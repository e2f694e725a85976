#pragma once

#include <cstdint>
#include <optional>

#include <glm/vec2.hpp>

#include "renderer/io/slices.hpp"

struct tiff;

namespace volrender::io {

/// One full-size image of a TIFF file.
struct TiffPage {
  std::uint64_t directory = 0;  ///< Its offset in the file
  SliceFormat format;
  /// Where its values start, if they are one plain run of one sample.
  std::optional<std::size_t> plain_offset;
};

/// A TIFF file, open through libtiff. One thread at a time may use it.
class TiffFile {
 public:
  explicit TiffFile(const fs::path& path);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  const fs::path& path() const { return path_; }
  bool big_endian() const;

  // These describe the current page, which is the first until pages() or read() is called.
  TiffPage page() const;
  bool is_last_page() const;
  std::string description() const;
  /// In the file's unit of resolution, or 0.
  glm::dvec2 pixel_size() const;
  bool resolution_in_centimetres() const;

  /// From the current page on, without thumbnails.
  std::vector<TiffPage> pages();
  void read(std::uint64_t directory, const SliceFormat& expected, const SliceTarget& target);

 private:
  [[noreturn]] void fail_as_corrupt() const;

  fs::path path_;
  std::size_t size_;
  std::string error_;
  std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
};

}  // namespace volrender::io
