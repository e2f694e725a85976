#include "renderer/io/stored_png.hpp"

#include <endian.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "renderer/io/fail.hpp"

namespace volrender::io {
namespace {

constexpr std::size_t signature_bytes = 8;
constexpr std::size_t frame_bytes = 12;  ///< A chunk's length, name and CRC

std::uint32_t number_at(const std::uint8_t* bytes) {
  std::uint32_t big_endian = 0;
  std::memcpy(&big_endian, bytes, sizeof(big_endian));
  return be32toh(big_endian);
}

template <class T>
std::uint8_t* put(std::uint8_t* place, T value) {
  return static_cast<std::uint8_t*>(mempcpy(place, &value, sizeof(value)));
}

}  // namespace

void fail_as_corrupt_png(std::string_view cause) { fail("the PNG is cut short or corrupt: {}", cause); }

StoredPng::StoredPng(const File& file) : file_(file) {}
StoredPng::~StoredPng() = default;

void StoredPng::read(std::uint8_t* destination, std::size_t count) {
  while (count > 0) {
    while (ready_.empty()) inflating_ ? inflate_block() : take_chunk();
    const std::size_t part = std::min(count, ready_.size());
    destination = std::copy_n(ready_.data(), part, destination);
    ready_ = ready_.subspan(part);
    count -= part;
  }
}

void StoredPng::take_chunk() {
  const auto load = [this](std::size_t size) {
    if (size > file_.size() - offset_) fail_as_corrupt_png("it ends early");
    chunk_.resize(size);
    file_.read(offset_, reinterpret_cast<std::byte*>(chunk_.data()), size);
  };
  load(offset_ == 0 ? signature_bytes : frame_bytes);
  if (offset_ > 0) {
    const std::size_t length = number_at(chunk_.data());
    load(length + frame_bytes);
    const bool critical = chunk_[4] < 'a';
    if (critical && crc32_gzip_refl(0, &chunk_[4], length + 4) != number_at(&chunk_[length + 8])) {
      fail_as_corrupt_png("a chunk's CRC is wrong");
    }
    inflating_ = std::memcmp(&chunk_[4], "IDAT", 4) == 0;
  }
  offset_ += chunk_.size();
  if (!inflating_) {
    ready_ = chunk_;
    return;
  }
  if (!inflater_) {
    inflater_ = std::make_unique<inflate_state>();
    isal_inflate_init(inflater_.get());
    inflater_->crc_flag = ISAL_ZLIB;
    static constexpr std::array<std::uint8_t, frame_bytes + 2> zlib_header{0,   0,   0,   2,    'I',
                                                                           'D', 'A', 'T', 0x78, 1};
    ready_ = zlib_header;
  }
  inflater_->next_in = &chunk_[8];
  inflater_->avail_in = chunk_.size() - frame_bytes;
  inflating_ = inflater_->block_state != ISAL_BLOCK_FINISH;
}

void StoredPng::inflate_block() {
  constexpr std::size_t most_bytes = 0xffff;
  constexpr std::size_t head_bytes = 5;  // Whether it is the last block, its size, and that inverted
  constexpr std::size_t adler_bytes = 4;
  block_.resize(frame_bytes + head_bytes + most_bytes + adler_bytes);
  inflater_->next_out = &block_[8 + head_bytes];
  inflater_->avail_out = most_bytes;
  if (isal_inflate(inflater_.get()) != ISAL_DECOMP_OK) fail_as_corrupt_png("its pixels cannot be inflated");
  const bool last = inflater_->block_state == ISAL_BLOCK_FINISH;
  inflating_ = !last && inflater_->avail_out == 0;

  const auto size = static_cast<std::uint16_t>(most_bytes - inflater_->avail_out);
  const std::uint32_t length = head_bytes + size + (last ? adler_bytes : 0);
  std::uint8_t* next = std::copy_n("IDAT", 4, put(block_.data(), htobe32(length)));
  next = put(put(put(next, last), size), static_cast<std::uint16_t>(~size));
  if (last) put(next + size, htobe32(inflater_->crc));
  ready_ = std::span(block_).first(length + frame_bytes);
}

}  // namespace volrender::io
