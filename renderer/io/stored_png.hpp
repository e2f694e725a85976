#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "renderer/io/file.hpp"

struct inflate_state;

namespace volrender::io {

[[noreturn]] void fail_as_corrupt_png(std::string_view cause);

/// A PNG file as it would be without compression. libpng spends most of its time in zlib, and ISA-L inflates
/// twice as fast. The CRCs of the chunks that matter are checked here, and left out of the chunks made here.
class StoredPng {
 public:
  explicit StoredPng(const File& file);
  ~StoredPng();

  void read(std::uint8_t* destination, std::size_t count);

 private:
  void take_chunk();
  void inflate_block();

  const File& file_;
  std::size_t offset_ = 0;
  std::vector<std::uint8_t> chunk_;  ///< From the file, with its length, name and CRC
  std::vector<std::uint8_t> block_;  ///< An IDAT chunk of one stored deflate block
  std::span<const std::uint8_t> ready_;
  std::unique_ptr<inflate_state> inflater_;  ///< From the first IDAT on
  bool inflating_ = false;                   ///< Whether `chunk_` may give more blocks
};

}  // namespace volrender::io
