#pragma once

#include "renderer/viewer/transfer_editor.hpp"
#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

// The side panel's tabs. Each draws into the current Dear ImGui window.
void draw_look_panel(Ui& ui, Workspace& work, TransferEditor& editor);
void draw_light_panel(Ui& ui, Workspace& work);
void draw_clip_panel(Ui& ui, Workspace& work);
void draw_kernel_panel(Ui& ui, Workspace& work);
void draw_export_panel(Ui& ui, Workspace& work);

/// Replaces the stars by a default rig of as many as the user chooses.
void draw_star_count(Ui& ui, Workspace& work);

}  // namespace volrender::viewer
