#pragma once

#include "renderer/viewer/input.hpp"
#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

class Window;

/// The styles that the keys 0 to 8 choose, in that order.
inline constexpr int style_count = static_cast<int>(Style::back_to_front) + 1;

void choose_style(Settings& settings, Style style);
void choose_unroll(Settings& settings, int unroll);
void toggle_pace(Settings& settings, Pace pace);
void look_from(Workspace& work, std::string_view view_name);
void fit_view(Workspace& work);
void toggle_projection(Scene& scene);

/// Does what the key stands for, if anything.
void handle_key(Workspace& work, Window& window, const KeyPress& press);
/// The same for punctuation, which some keyboards have on Shift.
void handle_character(Workspace& work, char character);

/// The dialog that lists the keys and what the mouse does.
void draw_help(Ui& ui, Settings& settings);

}  // namespace volrender::viewer
