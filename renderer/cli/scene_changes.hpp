#pragma once

#include "renderer/cli/options.hpp"

namespace volrender {

/// Applies the changes from the broadest to the finest, whatever their order on the command line.
void apply_changes(const SceneChanges& changes, const Volume& volume, Scene& scene);

}  // namespace volrender
