#pragma once

#include <optional>
#include <string>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// What to tell the user if a nebula has voxels that cannot be dust.
std::optional<std::string> dust_note(const Volume& volume, const Scene& scene);

/// The radiance of a nebula's brighter parts, roughly, from whatever side it is seen. 0 if it is dark.
double nebula_radiance(const Volume& volume, const Scene& scene);

}  // namespace volrender
