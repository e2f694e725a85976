#pragma once

#include "renderer/viewer/options.hpp"
#include "renderer/viewer/window.hpp"

namespace volrender {

/// Shows the window until the user closes it. Throws viewer::NoDisplay before doing any other work.
void run_viewer(const ViewerOptions& options);

}  // namespace volrender
