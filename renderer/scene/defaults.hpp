#pragma once

#include "renderer/scene/scene.hpp"

namespace volrender {

/// The first picture of a volume: a transfer function, mode, lighting and view chosen from its data, whatever
/// their units and scale. The volume's path is left empty. Throws an Error if no value is finite.
Scene default_scene(const Volume& volume, const glm::ivec2& size = Scene{}.size);

/// The transfer function that the first picture would give `channel` in `mode`.
Transfer default_transfer(const Volume& volume, int channel, Mode mode = Mode::composite);

/// Changes the mode and supplies what it needs, such as a nebula's stars. Transfer functions are replaced
/// only while they are still the defaults.
void set_mode(Scene& scene, const Volume& volume, Mode mode);

/// Changes the lighting, and supplies stars and their exposure if it needs them and the scene has none.
void set_lighting(Scene& scene, const Volume& volume, Lighting lighting);

/// Replaces the stars by `count` of the default kind for the mode, and sets the exposure for them.
void set_star_count(Scene& scene, const Volume& volume, int count);

}  // namespace volrender
