#pragma once

#include <filesystem>
#include <string_view>

namespace volrender {

/// A file that appears whole or not at all. It has no name until commit(), so an error, Ctrl-C or a crash
/// leaves nothing behind, and whatever had the name stays as it was. Errors name the file.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::string_view bytes);
  void commit();

  /// For another process to write through.
  int descriptor() const { return descriptor_; }

 private:
  [[noreturn]] void fail() const;
  bool link_as(const std::filesystem::path& name) const;
  bool copy_to(const std::filesystem::path& name) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< With links followed
  int descriptor_ = -1;
};

}  // namespace volrender
