#pragma once

#include <string>
#include <string_view>

#include "renderer/io/stream.hpp"
#include "renderer/volume/voxel_type.hpp"

namespace volrender::io {

/// Reads numbers that are written as text, apart by white space or commas.
class TextValues {
 public:
  TextValues(const File& file, std::size_t offset) : stream_(file, offset, false) {}

  void read(VoxelType type, std::byte* destination, std::size_t count);
  bool at_end() { return next_word().empty(); }

 private:
  std::string_view next_word();

  Stream stream_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t words_ = 0;
};

}  // namespace volrender::io
