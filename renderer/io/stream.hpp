#pragma once

#include <cstring>
#include <memory>
#include <string>

#include "renderer/io/fail.hpp"
#include "renderer/io/file.hpp"

namespace volrender::io {

/// Reads a file in order from an offset, inflating gzip or zlib data on the way if it is compressed.
class Stream {
 public:
  Stream(const File& file, std::size_t offset, bool compressed);
  ~Stream();

  /// Returns fewer than `count` bytes only at the end of the data.
  std::size_t read(std::byte* destination, std::size_t count);
  /// Returns how many bytes there were to skip.
  std::size_t skip(std::size_t count);
  /// Goes to the end, where compressed data has its checksum, and returns how many bytes were left.
  std::size_t finish();

 private:
  struct Inflater;
  std::size_t inflate(std::byte* destination, std::size_t count);
  bool starts_gzip_member(std::size_t offset) const;

  const File& file_;
  std::size_t offset_;
  std::unique_ptr<Inflater> inflater_;
};

/// The start of a file's content, seen through gzip if the whole file is gzipped.
struct Head {
  std::string bytes;
  bool gzipped = false;

  /// The structure at the start. Refuses a file that is shorter.
  template <class Header>
  Header as() const {
    if (bytes.size() < sizeof(Header)) {
      fail("the header is cut short: it has {} bytes but needs {}", bytes.size(), sizeof(Header));
    }
    Header header;
    std::memcpy(&header, bytes.data(), sizeof(Header));
    return header;
  }
};

Head read_head(const fs::path& path, std::size_t most);

}  // namespace volrender::io
