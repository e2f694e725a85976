#pragma once

#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

void draw_toolbar(Ui& ui, Workspace& work, const Rect& rect);
/// `probe` describes what is under the mouse; if it is empty, the bar describes the volume.
void draw_status_bar(Ui& ui, Workspace& work, const Rect& rect, const std::string& probe);
void draw_time_bar(Ui& ui, Workspace& work, const Rect& rect);

/// What fills an empty window.
void draw_welcome(Ui& ui, Workspace& work, const Rect& rect);
/// Notices, and the progress of loading and exporting, in the top right of `rect`.
void draw_notices(Ui& ui, Workspace& work, const Rect& rect);

}  // namespace volrender::viewer
