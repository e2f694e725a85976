#include "tests/io/samples.hpp"

#include <algorithm>
#include <random>
#include <sstream>

#include <fmt/core.h>
#include <zlib.h>
#include <glm/geometric.hpp>

#include "renderer/volume/error.hpp"

namespace volrender::test {

Volume noise(const glm::ivec3& dims, VoxelType type, unsigned seed) {
  std::mt19937_64 random(seed);
  return with_voxel_type(type, [&]<class T>(T) {
    std::vector<T> values(Field{.dims = dims}.count());
    for (T& value : values) value = static_cast<T>(static_cast<std::int64_t>(random()));
    return make_volume(dims, values);
  });
}

std::string bytes_of(const Volume& volume, bool big_endian) {
  std::string bytes(reinterpret_cast<const char*>(volume.voxels.get()), volume.size_bytes());
  const std::size_t width = size_of(volume.type);
  for (std::size_t i = 0; big_endian && i < bytes.size(); i += width)
    std::reverse(&bytes[i], &bytes[i] + width);
  return bytes;
}

std::string gzipped(const std::string& bytes) {
  const TemporaryFolder folder;
  gzFile file = gzopen((folder / "a.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return read_file(folder / "a.gz");
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

testing::AssertionResult same_voxels(const Volume& actual, const Volume& expected) {
  if (actual.dims != expected.dims || actual.type != expected.type) {
    return testing::AssertionFailure() << fmt::format("read {}x{}x{} {}", actual.dims.x, actual.dims.y,
                                                      actual.dims.z, name_of(actual.type));
  }
  if (bytes_of(actual) != bytes_of(expected)) return testing::AssertionFailure() << "the values differ";
  return testing::AssertionSuccess();
}

testing::AssertionResult near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y,
                                                    actual.z, expected.x, expected.y, expected.z);
}

std::string error_of(const fs::path& path, const ReadOptions& options) {
  try {
    load_volume(path, options);
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), testing::StartsWith(path.string() + ": "));
    EXPECT_THAT(error.what(), testing::Not(HasSubstr("\n")));
    return error.what();
  }
  return "no error";
}

bool is_mapped(const Volume& volume, const fs::path& path) {
  const auto address = reinterpret_cast<std::uintptr_t>(volume.voxels.get());
  std::istringstream maps(read_file("/proc/self/maps"));
  for (std::string line; std::getline(maps, line);) {
    if (address >= std::stoull(line, nullptr, 16) &&
        address < std::stoull(line.substr(line.find('-') + 1), nullptr, 16)) {
      return line.ends_with(path.filename().string());
    }
  }
  return false;
}

fs::path FileTest::write(const fs::path& name, const std::string& bytes) const {
  fs::create_directories((folder / name).parent_path());
  write_file(folder / name, bytes);
  return folder / name;
}

}  // namespace volrender::test
