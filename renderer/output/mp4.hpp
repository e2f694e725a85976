#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "renderer/output/atomic_file.hpp"
#include "renderer/output/picture.hpp"

namespace volrender {

/// Encodes H.264 that slide software plays (8-bit 4:2:0, BT.709), through the ffmpeg on the PATH. An odd
/// width or height gains a copy of its last pixels. Without finish(), no file appears.
class Mp4Writer {
 public:
  Mp4Writer(const std::filesystem::path& path, const glm::ivec2& size, double frames_per_second);
  ~Mp4Writer();
  Mp4Writer(const Mp4Writer&) = delete;
  Mp4Writer& operator=(const Mp4Writer&) = delete;

  /// Alpha is ignored.
  void add(const Picture& picture);
  void finish();

 private:
  /// Throws an Error with ffmpeg's own words unless it ends well and `complete` holds.
  void wait_for_encoder(bool complete);

  std::filesystem::path path_;
  AtomicFile file_;
  glm::ivec2 size_;
  std::vector<std::uint8_t> planes_;
  int frames_ = -1;    ///< A socket to the encoder: unlike a pipe, it can fail without a signal
  int messages_ = -1;  ///< A file in memory with what the encoder printed
  pid_t encoder_ = 0;
};

}  // namespace volrender
