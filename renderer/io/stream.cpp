#include "renderer/io/stream.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include <isa-l/igzip_lib.h>

namespace volrender::io {

struct Stream::Inflater {
  inflate_state state;
  std::array<std::uint8_t, std::size_t{1} << 17> input;
};

Stream::Stream(const File& file, std::size_t offset, bool compressed)
    : file_(file), offset_(std::min(offset, file.size())) {
  if (!compressed) return;
  inflater_ = std::make_unique<Inflater>();
  isal_inflate_init(&inflater_->state);
  inflater_->state.crc_flag = starts_gzip_member(offset_) ? ISAL_GZIP : ISAL_ZLIB;
}

Stream::~Stream() = default;

bool Stream::starts_gzip_member(std::size_t offset) const {
  std::array<std::byte, 2> magic{};
  if (offset + magic.size() <= file_.size()) file_.read(offset, magic.data(), magic.size());
  return magic == std::array{std::byte{0x1f}, std::byte{0x8b}};
}

std::size_t Stream::inflate(std::byte* destination, std::size_t count) {
  inflate_state& state = inflater_->state;
  std::size_t done = 0;
  while (done < count) {
    if (state.block_state == ISAL_BLOCK_FINISH) {
      // Parallel compressors write several members, one after another.
      offset_ -= std::exchange(state.avail_in, 0);
      if (!starts_gzip_member(offset_)) break;
      isal_inflate_init(&state);
      state.crc_flag = ISAL_GZIP;
    }
    if (state.avail_in == 0) {
      state.next_in = inflater_->input.data();
      state.avail_in = std::min(inflater_->input.size(), file_.size() - offset_);
      file_.read(offset_, reinterpret_cast<std::byte*>(state.next_in), state.avail_in);
      offset_ += state.avail_in;
    }
    const std::uint32_t input = state.avail_in;
    const std::uint32_t room = std::min(count - done, std::size_t{1} << 30);
    state.next_out = reinterpret_cast<std::uint8_t*>(destination + done);
    state.avail_out = room;
    if (isal_inflate(&state) < 0) fail("the compressed data is corrupt; get a fresh copy of the file");
    done += room - state.avail_out;
    if (state.avail_out == room && state.avail_in == input && state.block_state != ISAL_BLOCK_FINISH) {
      fail("the compressed data is cut short after {} bytes; get a fresh copy of the file", file_.size());
    }
  }
  return done;
}

std::size_t Stream::read(std::byte* destination, std::size_t count) {
  if (inflater_) return inflate(destination, count);
  const std::size_t start = offset_;
  file_.read(start, destination, skip(count));
  return offset_ - start;
}

std::size_t Stream::skip(std::size_t count) {
  if (!inflater_) {
    count = std::min(count, file_.size() - offset_);
    offset_ += count;
    return count;
  }
  std::vector<std::byte> scratch(std::min(count, std::size_t{1} << 16));
  std::size_t done = 0;
  while (const std::size_t got = inflate(scratch.data(), std::min(scratch.size(), count - done))) done += got;
  return done;
}

std::size_t Stream::finish() { return skip(std::numeric_limits<std::size_t>::max()); }

Head read_head(const fs::path& path, std::size_t most) {
  const File file(path);
  if (file.head(3) != "\x1f\x8b\x08") return {file.head(most), false};
  std::string bytes(most, '\0');
  bytes.resize(Stream(file, 0, true).read(reinterpret_cast<std::byte*>(bytes.data()), most));
  return {bytes, true};
}

}  // namespace volrender::io
