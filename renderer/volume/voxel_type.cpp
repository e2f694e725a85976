#include "renderer/volume/voxel_type.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace volrender {
namespace {

/// In the order of VoxelType, with the NumPy name first.
constexpr std::array<std::array<std::string_view, 3>, 10> names{{{"uint8", "uchar", "u8"},
                                                                 {"int8", "char", "i8"},
                                                                 {"uint16", "ushort", "u16"},
                                                                 {"int16", "short", "i16"},
                                                                 {"uint32", "uint", "u32"},
                                                                 {"int32", "int", "i32"},
                                                                 {"uint64", "ulonglong", "u64"},
                                                                 {"int64", "longlong", "i64"},
                                                                 {"float32", "float", "f32"},
                                                                 {"float64", "double", "f64"}}};

}  // namespace

std::string_view name_of(VoxelType type) { return names.at(static_cast<std::size_t>(type))[0]; }

std::optional<VoxelType> parse_voxel_type(std::string_view name) {
  const auto same_letter = [](unsigned char given, char known) { return std::tolower(given) == known; };
  for (std::size_t type = 0; type < names.size(); ++type) {
    for (const std::string_view known : names[type]) {
      if (std::ranges::equal(name, known, same_letter)) return static_cast<VoxelType>(type);
    }
  }
  return std::nullopt;
}

}  // namespace volrender
