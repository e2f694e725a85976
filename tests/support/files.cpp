#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace volrender::test {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::temp_directory_path() / "volrender-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << bytes << std::flush)) throw std::runtime_error("cannot write " + path.string());
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(file), {}};
}

fs::path built_path(const fs::path& relative) {
  return fs::read_symlink("/proc/self/exe").parent_path() / relative;
}

fs::path project_path(const fs::path& relative) {
  for (fs::path folder = built_path("."); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "kernels") && fs::exists(folder / "CMakeLists.txt")) return folder / relative;
  }
  throw std::runtime_error("the tests must be built in a folder inside the checkout");
}

std::optional<fs::path> outside_data(const fs::path& relative) {
  const char* root = std::getenv("VOLRENDER_TEST_DATA");
  if (root == nullptr || !fs::exists(root / relative)) return std::nullopt;
  return root / relative;
}

}  // namespace volrender::test
