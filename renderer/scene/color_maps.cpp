#include "renderer/scene/color_maps.hpp"

#include <array>
#include <cstdint>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "renderer/scene/transfer.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

struct ColorMap {
  std::string_view name;
  int count;
  std::array<std::uint32_t, 9> colors;  ///< 0xRRGGBB, evenly spaced
};

// The first four are sampled from the CC0 maps of Nathaniel Smith, Stefan van der Walt and Eric Firing, and
// coolwarm from Kenneth Moreland's.
// clang-format off
constexpr ColorMap maps[] = {
    {"viridis", 9, {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}},
    {"magma", 9, {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961, 0xfec488, 0xfcfdbf}},
    {"inferno", 9, {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4}},
    {"plasma", 9, {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921}},
    {"coolwarm", 9, {0x3b4cc0, 0x6282ea, 0x8db0fe, 0xb8d0f9, 0xdddddd, 0xf5c4ad, 0xf49a7b, 0xde604d, 0xb40426}},
    {"gray", 2, {0x000000, 0xffffff}},
    {"red", 2, {0x400000, 0xff2020}},
    {"green", 2, {0x004000, 0x20ff20}},
    {"blue", 2, {0x001040, 0x3060ff}},
    {"cyan", 2, {0x004040, 0x20ffff}},
    {"magenta", 2, {0x400040, 0xff20ff}},
    {"yellow", 2, {0x404000, 0xffff20}},
};
// clang-format on

}  // namespace

std::vector<std::string_view> color_map_names() {
  std::vector<std::string_view> names;
  for (const ColorMap& map : maps) names.push_back(map.name);
  return names;
}

Transfer color_map(std::string_view name) {
  for (const ColorMap& map : maps) {
    if (map.name != name) continue;
    Transfer transfer;
    for (int i = 0; i < map.count; ++i) {
      const std::uint32_t rgb = map.colors[i];
      transfer.points.push_back(
          {i / (map.count - 1.0), glm::dvec3(rgb >> 16, (rgb >> 8) & 255, rgb & 255) / 255.0, 1.0});
    }
    return transfer;
  }
  throw Error(
      fmt::format("there is no colour map \"{}\"; use one of {}", name, fmt::join(color_map_names(), ", ")));
}

void apply_color_map(Transfer& transfer, Transfer map) {
  set_window(map, window_of(transfer));
  transfer = combine(map, transfer);
}

}  // namespace volrender
