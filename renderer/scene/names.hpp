#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// What scene files and the command line call an enumeration's values, in the values' order.
template <class Enum>
inline constexpr std::array<std::string_view, 0> enum_names{};
template <>
inline constexpr std::array<std::string_view, 6> enum_names<Mode>{"composite", "mip", "minip",
                                                                  "average",   "iso", "nebula"};
template <>
inline constexpr std::array<std::string_view, 4> enum_names<Lighting>{"none", "headlight", "stars", "traced"};
template <>
inline constexpr std::array<std::string_view, 3> enum_names<Scattering>{"single", "multiresolution",
                                                                        "multiple"};
template <>
inline constexpr std::array<std::string_view, 2> enum_names<Interpolation>{"linear", "nearest"};

template <class Enum>
concept NamedEnum = !enum_names<Enum>.empty();

/// The text is followed by a zero byte.
template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names<Enum>[static_cast<std::size_t>(value)];
}

template <NamedEnum Enum>
constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (std::size_t i = 0; i < enum_names<Enum>.size(); ++i) {
    if (enum_names<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace volrender
