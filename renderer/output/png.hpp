#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "renderer/output/atomic_file.hpp"
#include "renderer/output/picture.hpp"

namespace volrender {

/// Writes an RGBA PNG a band of rows at a time, compressing each on all cores.
class PngWriter {
 public:
  /// `scene_json` goes into a text chunk, unless it is empty.
  PngWriter(AtomicFile& file, const glm::ivec2& size, const std::string& scene_json);

  /// The band that completes the picture also ends the file.
  void add(const Picture& band);

 private:
  void write_chunk(std::string_view type, std::string_view data);

  AtomicFile& file_;
  int rows_left_;
  std::vector<std::uint8_t> last_row_;
  unsigned long checksum_ = 1;
};

/// The scene that a PNG carries; unset if it has none, or is no PNG.
std::optional<std::string> scene_in_png(const std::filesystem::path& path);

/// Reads a PNG or JPEG file.
Picture read_picture(const std::filesystem::path& path);

}  // namespace volrender
