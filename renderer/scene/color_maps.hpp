#pragma once

#include <string_view>
#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// Each is followed by a zero byte.
std::vector<std::string_view> color_map_names();

/// The map over the values 0 to 1, fully opaque. Throws an Error for an unknown name.
Transfer color_map(std::string_view name);

/// Spreads a map over the transfer function's window, and keeps its opacities.
void apply_color_map(Transfer& transfer, Transfer map);

}  // namespace volrender
