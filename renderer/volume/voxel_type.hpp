#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace volrender {

enum class VoxelType { uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64 };

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
decltype(auto) with_voxel_type(VoxelType type, Function&& function) {
  // clang-format off
  switch (type) {
    case VoxelType::uint8: return function(std::uint8_t{});
    case VoxelType::int8: return function(std::int8_t{});
    case VoxelType::uint16: return function(std::uint16_t{});
    case VoxelType::int16: return function(std::int16_t{});
    case VoxelType::uint32: return function(std::uint32_t{});
    case VoxelType::int32: return function(std::int32_t{});
    case VoxelType::uint64: return function(std::uint64_t{});
    case VoxelType::int64: return function(std::int64_t{});
    case VoxelType::float32: return function(float{});
    case VoxelType::float64: break;
  }
  // clang-format on
  return function(double{});
}

inline std::size_t size_of(VoxelType type) {
  return with_voxel_type(type, [](auto zero) { return sizeof(zero); });
}

/// The NumPy name, such as "uint16".
std::string_view name_of(VoxelType type);

/// Takes NumPy names and the usual C ones, such as "float" and "ushort", in either case.
std::optional<VoxelType> parse_voxel_type(std::string_view name);

template <class T>
constexpr VoxelType voxel_type_of() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? VoxelType::float32 : VoxelType::float64;
  const int width = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  return static_cast<VoxelType>(2 * width + (std::is_signed_v<T> ? 1 : 0));
}

}  // namespace volrender
