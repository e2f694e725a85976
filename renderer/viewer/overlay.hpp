#pragma once

#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

/// The device and the frame times, in the top left of `rect`.
void draw_overlay(Ui& ui, Workspace& work, const Rect& rect);

/// Such as "0.412 ms" or "137 ms".
std::string format_ms(double ms);

}  // namespace volrender::viewer
