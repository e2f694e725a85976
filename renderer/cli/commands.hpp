#pragma once

#include "renderer/cli/options.hpp"

namespace volrender {

/// Does what the command line asks. Returns false if a comparison failed.
bool run_commands(Options options);

}  // namespace volrender
