#pragma once

#include <cstring>
#include <string>

#include <gmock/gmock.h>

#include "renderer/io/load.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {

namespace fs = std::filesystem;

/// Random voxels; floats are finite.
Volume noise(const glm::ivec3& dims, VoxelType type = VoxelType::int16, unsigned seed = 1);

/// The voxels as they lie in memory, or with each value's bytes reversed.
std::string bytes_of(const Volume& volume, bool big_endian = false);

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// Overwrites bytes of a binary header.
template <class T>
void put(std::string& bytes, std::size_t offset, const std::vector<T>& values) {
  bytes.replace(offset, values.size() * sizeof(T), bytes_of(values));
}

std::string gzipped(const std::string& bytes);
std::string replaced(std::string text, const std::string& from, const std::string& to);

/// Compares dimensions, type and stored values.
testing::AssertionResult same_voxels(const Volume& actual, const Volume& expected);
testing::AssertionResult near(const glm::dvec3& actual, const glm::dvec3& expected, double tolerance = 1e-5);

/// The message with which loading fails, or else "no error". It checks that the message is one line that
/// starts with the path.
std::string error_of(const fs::path& path, const ReadOptions& options = {});

/// Whether the voxels are the pages of that file, and no copy.
bool is_mapped(const Volume& volume, const fs::path& path);

class FileTest : public testing::Test {
 protected:
  fs::path write(const fs::path& name, const std::string& bytes) const;
  Volume load(const fs::path& name, const std::string& bytes, const ReadOptions& options = {}) const {
    return load_volume(write(name, bytes), options);
  }
  std::string error(const fs::path& name, const std::string& bytes) const {
    return error_of(write(name, bytes));
  }

  TemporaryFolder folder;
  const Volume sample = noise({5, 6, 7});
};

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

}  // namespace volrender::test
