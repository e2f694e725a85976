#pragma once

#include <cstdint>
#include <span>

// Files that the build puts into the program.
namespace volrender::viewer {

std::span<const std::uint8_t> present_vertex_shader();
std::span<const std::uint8_t> present_fragment_shader();

std::span<const std::uint8_t> medium_font();
std::span<const std::uint8_t> icon_font();

}  // namespace volrender::viewer
