#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace volrender::test {

/// A new, empty folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);
std::string read_file(const std::filesystem::path& path);

/// A path in the checkout, found from the test program's place so that the tests can travel to a GPU host.
std::filesystem::path project_path(const std::filesystem::path& relative);

/// A path in the build folder, such as "volrender".
std::filesystem::path built_path(const std::filesystem::path& relative);

/// A path under VOLRENDER_TEST_DATA. Tests skip themselves when there is no such file.
std::optional<std::filesystem::path> outside_data(const std::filesystem::path& relative);

}  // namespace volrender::test
