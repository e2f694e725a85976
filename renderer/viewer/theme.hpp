#pragma once

#include <imgui.h>

#include "renderer/viewer/system_fonts.hpp"

namespace volrender::viewer {

namespace colors {
inline constexpr ImU32 canvas = IM_COL32(13, 15, 18, 255);
inline constexpr ImU32 panel = IM_COL32(27, 30, 36, 255);
inline constexpr ImU32 card = IM_COL32(34, 38, 46, 255);
inline constexpr ImU32 control = IM_COL32(45, 50, 60, 255);
inline constexpr ImU32 control_hovered = IM_COL32(59, 66, 79, 255);
inline constexpr ImU32 text = IM_COL32(228, 232, 238, 255);
inline constexpr ImU32 dim = IM_COL32(146, 155, 170, 255);
inline constexpr ImU32 accent = IM_COL32(94, 168, 255, 255);
inline constexpr ImU32 accent_fill = IM_COL32(44, 104, 186, 255);
inline constexpr ImU32 good = IM_COL32(104, 208, 144, 255);
inline constexpr ImU32 caution = IM_COL32(245, 190, 88, 255);
inline constexpr ImU32 bad = IM_COL32(255, 118, 110, 255);
/// For x, y and z.
inline constexpr ImU32 axes[] = {IM_COL32(240, 116, 110, 255), IM_COL32(120, 206, 126, 255), accent};

constexpr ImU32 with_alpha(ImU32 color, unsigned alpha) {
  return (color & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}
}  // namespace colors

/// Characters of Font Awesome 4.
namespace icons {
inline constexpr const char* open = "\uf07c";
inline constexpr const char* save = "\uf0c7";
inline constexpr const char* undo = "\uf0e2";
inline constexpr const char* redo = "\uf01e";
inline constexpr const char* fit = "\uf0b2";
inline constexpr const char* cube = "\uf1b2";
inline constexpr const char* slices = "\uf00b";
inline constexpr const char* gauge = "\uf0e4";
inline constexpr const char* camera = "\uf030";
inline constexpr const char* help = "\uf11c";
inline constexpr const char* play = "\uf04b";
inline constexpr const char* pause = "\uf04c";
inline constexpr const char* close = "\uf00d";
inline constexpr const char* trash = "\uf1f8";
inline constexpr const char* zoom = "\uf00e";
inline constexpr const char* folder = "\uf07b";
inline constexpr const char* file = "\uf016";
inline constexpr const char* up = "\uf062";
inline constexpr const char* home = "\uf015";
inline constexpr const char* history = "\uf1da";
inline constexpr const char* down = "\uf107";
}  // namespace icons

struct Fonts {
  ImFont* small = nullptr;
  ImFont* strong = nullptr;
  ImFont* title = nullptr;
};

/// Sets Dear ImGui's style and fonts for `scale` pixels to a point. Only between frames.
Fonts apply_theme(float scale, const SystemFonts& system_fonts);

/// Whether the fonts that are built into the program should have the character.
bool is_built_in(int character);

}  // namespace volrender::viewer
