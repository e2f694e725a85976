#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

/// Open files, and memory that is mapped from them or from the system.
namespace volrender::io {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~Descriptor() { close(); }

  int get() const { return number_; }
  void close();

 private:
  int number_;
};

/// A regular file, open for reading. Pipes and devices, which could block for ever, are refused.
class File {
 public:
  explicit File(const fs::path& path);

  std::size_t size() const { return size_; }
  /// Reads exactly `count` bytes. Threads may call it at the same time.
  void read(std::size_t offset, std::byte* destination, std::size_t count) const;
  /// Up to `most` bytes from the start.
  std::string head(std::size_t most) const;
  /// The file from `offset` on, read on demand. It outlives this object.
  std::shared_ptr<const std::byte> map(std::size_t offset = 0) const;

 private:
  Descriptor descriptor_;
  std::size_t size_ = 0;
};

/// Whether the memory came from File::map.
bool is_mapped_file(const std::shared_ptr<const std::byte>& memory);

/// A nameless file of zeros under TMPDIR, or else /var/tmp. Throws an Error if there is no room for it.
Descriptor temporary_file(std::size_t size);

/// Zeroed memory that costs nothing until it is written. Child processes write to `shared` memory too.
/// More than half of the machine's memory is given as allocate_on_disk gives it.
std::shared_ptr<std::byte> allocate(std::size_t size, bool shared = false);

/// Zeroed memory in a temporary_file, which the system can page out.
std::shared_ptr<std::byte> allocate_on_disk(std::size_t size);

}  // namespace volrender::io
