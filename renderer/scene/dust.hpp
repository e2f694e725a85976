#pragma once

#include <optional>
#include <string>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// The voxels that are a nebula's dust.
Field dust_of(const Volume& volume, const Scene& scene);

/// What to tell the user if a nebula has voxels that cannot be dust.
std::optional<std::string> dust_note(const Volume& volume, const Scene& scene);

}  // namespace volrender
