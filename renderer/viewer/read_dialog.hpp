#pragma once

#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

/// Asks what the command line's --dims, --type, --spacing and --series would say about `work.reading`, if it
/// is set, and then opens the file.
void draw_read_dialog(Ui& ui, Workspace& work);

}  // namespace volrender::viewer
