#include "renderer/output/png.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <memory>

#include <fmt/format.h>
#include <stb_image.h>
#include <tbb/parallel_for.h>
#include <zlib.h>

#include "renderer/scene/scene.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
constexpr std::string_view scene_keyword = "volrender scene\0"sv;

std::string big_endian(unsigned long value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

unsigned long crc_of(std::string_view type, std::string_view data) {
  const unsigned long crc = crc32_z(0, reinterpret_cast<const Bytef*>(type.data()), type.size());
  return data.empty() ? crc : crc32_z(crc, reinterpret_cast<const Bytef*>(data.data()), data.size());
}

/// Paeth's filter suits shaded pictures best. Trying each filter in turn would save little.
void filter_row(const std::uint8_t* __restrict row, const std::uint8_t* __restrict above, std::size_t length,
                std::uint8_t* __restrict out) {
  *out++ = 4;
  for (std::size_t i = 0; i < 4; ++i) out[i] = row[i] - above[i];
  for (std::size_t i = 4; i < length; ++i) {
    const auto across = static_cast<std::int16_t>(above[i] - above[i - 4]);
    const auto down = static_cast<std::int16_t>(row[i - 4] - above[i - 4]);
    const auto size = [](int value) {
      return std::max(static_cast<std::int16_t>(value), static_cast<std::int16_t>(-value));
    };
    const std::int16_t from_left = size(across);
    const std::int16_t from_above = size(down);
    const std::int16_t from_corner = size(across + down);
    const std::uint8_t other = from_above <= from_corner ? above[i] : above[i - 4];
    out[i] = row[i] - (from_left <= std::min(from_above, from_corner) ? row[i - 4] : other);
  }
}

/// Rows compressed on their own. They end on a byte boundary, so strips can simply be joined.
struct Strip {
  std::string deflated;
  unsigned long checksum = 1;
  std::size_t length = 0;
};

Strip compress_rows(const Picture& band, int begin, int end, const std::uint8_t* above) {
  const std::size_t row_bytes = std::size_t{4} * band.size.x;
  std::vector<std::uint8_t> filtered((row_bytes + 1) * (end - begin));
  for (int y = begin; y < end; above = band.pixel(0, y++)) {
    filter_row(band.pixel(0, y), above, row_bytes, &filtered[(row_bytes + 1) * (y - begin)]);
  }
  z_stream stream{};
  if (deflateInit2(&stream, 1, Z_DEFLATED, -15, 8, Z_RLE) != Z_OK) throw std::bad_alloc();
  Strip strip{std::string(deflateBound(&stream, filtered.size()) + 16, '\0'),
              adler32_z(1, filtered.data(), filtered.size()), filtered.size()};
  stream.next_in = filtered.data();
  stream.avail_in = filtered.size();
  stream.next_out = reinterpret_cast<Bytef*>(strip.deflated.data());
  stream.avail_out = strip.deflated.size();
  deflate(&stream, Z_SYNC_FLUSH);
  strip.deflated = strip.deflated.substr(0, stream.total_out);
  deflateEnd(&stream);
  return strip;
}

}  // namespace

PngWriter::PngWriter(AtomicFile& file, const glm::ivec2& size, const std::string& scene_json)
    : file_(file), rows_left_(size.y), last_row_(std::size_t{4} * size.x) {
  file_.write(signature);
  write_chunk("IHDR", big_endian(size.x) + big_endian(size.y) + std::string("\x08\x06\0\0\0"sv));
  if (!scene_json.empty()) write_chunk("tEXt", std::string(scene_keyword) + scene_json);
  write_chunk("IDAT", "\x78\x01");
}

void PngWriter::add(const Picture& band) {
  const int strip_rows = std::max(1, 65536 / band.size.x);
  std::vector<Strip> strips((band.size.y + strip_rows - 1) / strip_rows);
  tbb::parallel_for(0, static_cast<int>(strips.size()), [&](int i) {
    const int begin = i * strip_rows;
    strips[i] = compress_rows(band, begin, std::min(begin + strip_rows, band.size.y),
                              i == 0 ? last_row_.data() : band.pixel(0, begin - 1));
  });
  std::copy_n(band.pixel(0, band.size.y - 1), last_row_.size(), last_row_.begin());
  rows_left_ -= band.size.y;

  std::string data;
  for (const Strip& strip : strips) {
    data += strip.deflated;
    checksum_ = adler32_combine(checksum_, strip.checksum, static_cast<z_off_t>(strip.length));
  }
  constexpr std::string_view final_block = "\x03\0"sv;
  if (rows_left_ == 0) data += std::string(final_block) + big_endian(checksum_);
  // Some readers refuse large chunks.
  constexpr std::size_t chunk_bytes = 1 << 20;
  for (std::size_t at = 0; at < data.size(); at += chunk_bytes) {
    write_chunk("IDAT", std::string_view(data).substr(at, chunk_bytes));
  }
  if (rows_left_ == 0) write_chunk("IEND", "");
}

void PngWriter::write_chunk(std::string_view type, std::string_view data) {
  file_.write(big_endian(data.size()).append(type).append(data).append(big_endian(crc_of(type, data))));
}

std::optional<std::string> scene_in_png(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const auto next = [&file](std::size_t count) {
    std::string bytes(count, '\0');
    file.read(bytes.data(), std::ssize(bytes));
    return bytes;
  };
  if (next(signature.size()) != signature) return std::nullopt;
  while (file) {
    std::size_t length = 0;
    for (const char byte : next(4)) length = length << 8 | static_cast<unsigned char>(byte);
    if (next(4) != "tEXt" || length > 16 << 20) {
      file.seekg(static_cast<std::streamoff>(length + 4), std::ios::cur);
      continue;
    }
    const std::string text = next(length);
    const bool intact = next(4) == big_endian(crc_of("tEXt", text));
    if (!text.starts_with(scene_keyword)) continue;
    if (!intact) throw Error(fmt::format("{}: the scene inside it is damaged", path.string()));
    return text.substr(scene_keyword.size());
  }
  return std::nullopt;
}

Picture read_picture(const std::filesystem::path& path) {
  const auto fail = [&](const std::string& cause) {
    return Error(fmt::format("{}: {}", path.string(), cause));
  };
  if (!std::ifstream(path)) throw fail(std::strerror(errno));
  glm::ivec2 size{0};
  int channels = 0;
  if (stbi_info(path.c_str(), &size.x, &size.y, &channels) == 0) throw fail("it is not a PNG picture");
  if (std::max(size.x, size.y) > largest_picture_side) {
    throw fail(fmt::format("it is {}x{}, and the limit is {} a side", size.x, size.y, largest_picture_side));
  }
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.c_str(), &size.x, &size.y, &channels, 4), stbi_image_free);
  if (!pixels) throw fail("the picture is truncated or damaged");
  return {size, {pixels.get(), pixels.get() + std::size_t{4} * size.x * size.y}};
}

}  // namespace volrender
