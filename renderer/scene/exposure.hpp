#pragma once

#include "renderer/scene/scene.hpp"

namespace volrender {

/// The exposure at which the scene's stars light the volume well.
double default_exposure(const Scene& scene, const Volume& volume);

}  // namespace volrender
