#include "renderer/viewer/theme.hpp"

#include <cmath>
#include <initializer_list>

#include <backends/imgui_impl_opengl3.h>

#include "renderer/output/canvas.hpp"
#include "renderer/viewer/resources.hpp"

namespace volrender::viewer {
namespace {

// Latin, Greek, Cyrillic and punctuation, for file names and units.
constexpr ImWchar text_ranges[] = {0x20,   0x17F,  0x384,  0x3CE,  0x400, 0x486,
                                   0x1EA0, 0x1EF9, 0x2013, 0x2026, 0};
constexpr ImWchar icon_ranges[] = {0xF000, 0xF1FF, 0};

constexpr float roboto_line_ems = 1.17F;

enum class Role { main, merged };

ImFont* add_font(std::span<const std::uint8_t> file, float pixels, const ImWchar* ranges, Role role,
                 int index = 0) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.FontNo = index;
  config.MergeMode = role == Role::merged;
  config.OversampleH = role == Role::merged ? 1 : 2;
  config.RasterizerMultiply = 1.15F;
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<std::uint8_t*>(file.data()),
                                                    static_cast<int>(file.size()), std::round(pixels),
                                                    &config, ranges);
}

void set_colors(ImGuiStyle& style) {
  const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
  };
  paint(colors::text, {ImGuiCol_Text});
  paint(colors::dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(colors::panel, {ImGuiCol_WindowBg});
  paint(colors::card, {ImGuiCol_PopupBg});
  paint(colors::control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator, ImGuiCol_Border});
  paint(colors::control_hovered,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
         ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  paint(colors::accent_fill, {ImGuiCol_ButtonActive, ImGuiCol_Header, ImGuiCol_HeaderActive,
                              ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
  paint(colors::accent, {ImGuiCol_CheckMark});
  paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Fonts apply_theme(float scale, const SystemFonts& system_fonts) {
  ImGuiStyle style;
  set_colors(style);
  style.WindowPadding = {14, 12};
  style.FramePadding = {8, 5};
  style.ItemSpacing = {6, 6};
  style.WindowMinSize = {1, 1};
  style.WindowBorderSize = 0;
  style.FrameRounding = 4;
  style.PopupRounding = 6;
  style.ChildRounding = 4;
  style.ScrollbarSize = 10;
  style.GrabMinSize = 2;
  style.DisabledAlpha = 0.35F;
  style.ScaleAllSizes(scale);
  ImGui::GetStyle() = style;

  ImGui::GetIO().Fonts->Clear();
  const auto add_text_font = [&](std::span<const std::uint8_t> file, float points) {
    ImFont* font = add_font(file, points * scale, text_ranges, Role::main);
    for (const auto& [rank, face] : system_fonts.faces()) {
      if (face.file.empty()) continue;
      add_font(face.file, points * scale * face.line_ems / roboto_line_ems, face.ranges.data(), Role::merged,
               face.index);
    }
    return font;
  };
  add_text_font(annotation_font(), 16);
  add_font(icon_font(), 14 * scale, icon_ranges, Role::merged);
  const Fonts fonts{add_text_font(annotation_font(), 14), add_text_font(medium_font(), 16),
                    add_font(medium_font(), 26 * scale, text_ranges, Role::main)};
#if IMGUI_VERSION_NUM < 19200  // Later back ends keep the texture up to date themselves
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
  return fonts;
}

bool is_built_in(int character) {
  for (const ImWchar* range : {text_ranges, icon_ranges}) {
    for (; range[0] != 0; range += 2) {
      if (character >= range[0] && character <= range[1]) return true;
    }
  }
  return false;
}

}  // namespace volrender::viewer
