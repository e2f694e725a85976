// Seeded, so each run tries the same files. VOLRENDER_FUZZ_ROUNDS sets a longer run, as for sanitizers.
#include <algorithm>
#include <random>

#include "renderer/volume/describe.hpp"
#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

class AnyFormat : public FileTest, public testing::WithParamInterface<std::size_t> {
 protected:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// Of few values where a codec's writer cannot take data that grows.
  Volume random_volume(VoxelType type) {
    const bool dicom = writer.file_name.ends_with(".dcm");
    const glm::ivec3 dims = dicom ? glm::ivec3(32 + 2 * below(4), 32 + below(9), 2 + below(3))
                                  : glm::ivec3(1 + below(20), 1 + below(20), 2 + below(4));
    Volume volume = noise(dims, type, random_());
    auto* bytes = const_cast<std::byte*>(volume.voxels.get());
    if (dicom) std::fill_n(bytes, volume.size_bytes(), std::byte{0});
    for (std::size_t i = 0; dicom && i < volume.size_bytes(); i += 1 + below(40))
      bytes[i] = static_cast<std::byte>(below(256));
    return volume;
  }

  /// Mostly in the header, and mostly with values at which sizes overflow.
  std::string mutated(std::string bytes) {
    const std::array<std::string, 12> words{
        "0",      "-1", "2147483647", "4294967297", "99999999999999999999", "1e308", "nan",
        "1e-320", "",   "\n",         "%s",         std::string(600, '7')};
    const std::array<std::uint32_t, 8> numbers{0,          1,          0x7fff,     0xffff,
                                               0x7fffffff, 0x80000000, 0xffffffff, 0x7fc00000};
    for (std::size_t changes = 1 + below(3); changes > 0 && bytes.size() > 8; --changes) {
      const std::size_t at =
          below(std::min(bytes.size() - 4, below(4) == 0 ? bytes.size() : std::size_t{150} << below(3)));
      const std::size_t digit = std::min(bytes.find_first_of("0123456789", at), bytes.size());
      switch (below(5)) {
        case 0:
          bytes[at] = static_cast<char>(below(256));
          break;
        case 1:
          bytes[at] = static_cast<char>(bytes[at] ^ 1 << below(8));
          break;
        case 2:
          put<std::uint32_t>(bytes, at / 2 * 2, {numbers[below(numbers.size())]});
          break;
        case 3:
          bytes.replace(digit, 1, words[below(words.size())]);
          break;
        default:
          bytes.replace(at, below(20), bytes.substr(below(bytes.size()), below(20)));
      }
    }
    return bytes;
  }

  const Writer& writer = all_writers()[GetParam()];

 private:
  std::mt19937 random_{static_cast<unsigned>(GetParam())};
};

TEST_P(AnyFormat, ReadsBackEveryType) {
  for (const VoxelType type : writer.types) {
    for (int round = 0; round < 3; ++round) {
      const Volume volume = random_volume(type);
      const Volume read = load(writer.file_name, writer.write(volume));
      EXPECT_TRUE(same_voxels(read, volume)) << name_of(type);
      EXPECT_THAT(read.notes, IsEmpty());
    }
  }
}

TEST_P(AnyFormat, ReadsTheSameUnderAnyName) {
  const Volume volume = random_volume(VoxelType::int16);
  std::string upper = writer.file_name;
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  for (const std::string& name : {"crâne [1] 100%/Ü " + upper, std::string("no extension")}) {
    EXPECT_TRUE(same_voxels(load(name, writer.write(volume)), volume)) << name;
  }
}

TEST_P(AnyFormat, NeverGivesWrongVoxelsWhenCutShort) {
  const Volume volume = random_volume(VoxelType::int16);
  const std::string whole = writer.write(volume);
  // Text that is cut within its last number cannot be told from a whole file.
  const std::size_t longest = whole.size() - (writer.file_name.starts_with("text") ? 8 : 1);
  int refused = 0;
  for (std::size_t round = 0; round < 40; ++round) {
    const std::size_t size =
        round < 10 ? longest - round : below(round < 25 ? std::min<std::size_t>(longest, 600) : longest);
    const fs::path path = write(writer.file_name, whole.substr(0, size));
    if (error_of(path) != "no error") {
      ++refused;
    } else {
      EXPECT_TRUE(same_voxels(load_volume(path), volume)) << size << " of " << whole.size() << " bytes";
    }
  }
  EXPECT_GE(refused, 15);
}

TEST_P(AnyFormat, AnswersCorruptionWithAVolumeOrOneLine) {
  const char* asked = std::getenv("VOLRENDER_FUZZ_ROUNDS");
  const std::string whole = writer.write(random_volume(VoxelType::int16));
  int refused = 0;
  for (int round = asked != nullptr ? std::stoi(asked) : 60; round > 0; --round) {
    const fs::path path = write(writer.file_name, mutated(whole));
    if (error_of(path) != "no error") {
      ++refused;
    } else {
      EXPECT_THAT(describe_as_text(load_volume(path)), HasSubstr("Values"));  // It reads every voxel
    }
  }
  EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Files, AnyFormat, testing::Range(std::size_t{0}, all_writers().size()),
                         [](const auto& test) {
                           std::string name = all_writers()[test.param].file_name;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

}  // namespace
}  // namespace volrender::test
