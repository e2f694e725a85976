#include "renderer/output/picture_files.hpp"

#include <bit>
#include <fstream>

#include <fmt/format.h>
#include <stb_image_write.h>
#include <glm/common.hpp>

#include "renderer/output/png.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

/// stb is C, so its bytes are gathered first: an exception must not pass through it.
void append_bytes(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
}

void write_jpeg(AtomicFile& file, const Picture& picture) {
  constexpr int quality = 95;
  std::string bytes;
  stbi_write_jpg_to_func(append_bytes, &bytes, picture.size.x, picture.size.y, 4, picture.rgba.data(),
                         quality);
  file.write(bytes);
}

void draw_npy(const Shot& shot, AtomicFile& file) {
  static_assert(std::endian::native == std::endian::little);
  const std::string header = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}, 4), }}",
                                         shot.scene.size.y, shot.scene.size.x);
  // With the ten bytes before it, the header is padded to 128.
  file.write(fmt::format("\x93NUMPY\x01{0:c}{1:c}{0:c}{2:117}\n", 0, 118, header));
  draw_linear_bands(shot, [&file](std::span<const glm::vec4> pixels) {
    file.write({reinterpret_cast<const char*>(pixels.data()), pixels.size_bytes()});
  });
}

void draw_hdr(const Shot& shot, AtomicFile& file) {
  const glm::ivec2 size = shot.scene.size;
  file.write(fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", size.y, size.x));
  draw_linear_bands(shot, [&](std::span<const glm::vec4> pixels) {
    // Rows are coded one by one, so each band is written as a picture and loses its own header.
    std::string bytes;
    stbi_write_hdr_to_func(append_bytes, &bytes, size.x, static_cast<int>(pixels.size() / size.x), 4,
                           &pixels[0].x);
    file.write(std::string_view(bytes).substr(bytes.find('\n', bytes.find("\n-Y ") + 1) + 1));
  });
}

}  // namespace

void refuse_to_replace(const fs::path& output, const std::vector<fs::path>& inputs) {
  std::error_code ignored;
  if (!fs::exists(output, ignored)) return;
  if (format_of(output) == FileFormat::hdr && fs::file_size(output, ignored) > 0 &&
      std::ifstream(output).get() != '#') {
    throw Error(fmt::format("{} may be a volume's header, and will not be replaced; choose another name",
                            output.string()));
  }
  for (const fs::path& input : inputs) {
    const bool slice = fs::equivalent(fs::canonical(output).parent_path(), input, ignored) &&
                       format_of(output) == FileFormat::png && !scene_in_png(output);
    if (slice || fs::equivalent(output, input, ignored)) {
      throw Error(
          fmt::format("{} is an input, and will not be replaced; choose another name", output.string()));
    }
  }
}

void refuse_to_replace(const fs::path& output, const Scene& scene, const ExportOptions& options) {
  refuse_to_replace(output, {scene.volume});
  refuse_to_replace(output, options.inputs);
}

Scene suited_to(FileFormat format, Scene scene) {
  if (format == FileFormat::jpeg || format == FileFormat::mp4) scene.background.a = 1.0;
  return scene;
}

void write_picture(const Picture& picture, const fs::path& path, const std::string& scene_json) {
  AtomicFile file(path);
  if (format_of(path) == FileFormat::jpeg) {
    write_jpeg(file, picture);
  } else {
    PngWriter(file, picture.size, scene_json).add(picture);
  }
  file.commit();
}

void draw_to_file(const Shot& shot, const fs::path& path, const std::string& scene_json) {
  const std::optional<FileFormat> format = format_of(path);
  AtomicFile file(path);
  Picture buffer;
  if (format == FileFormat::png) {
    PngWriter png(file, shot.scene.size, scene_json);
    draw_display_bands(shot, buffer, [&png](const Picture& band) { png.add(band); });
  } else if (format == FileFormat::jpeg) {
    draw_picture(shot, buffer);
    write_jpeg(file, buffer);
  } else if (format == FileFormat::hdr) {
    draw_hdr(shot, file);
  } else {
    draw_npy(shot, file);
  }
  file.commit();
}

}  // namespace volrender
