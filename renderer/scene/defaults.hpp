#pragma once

#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// The first picture of a volume: a transfer function, mode, lighting and view chosen from its data, whatever
/// their units and scale. The volume's path is left empty. Throws an Error if no value is finite.
Scene default_scene(const Volume& volume, const glm::ivec2& size = Scene{}.size, Mode mode = Mode::composite);

/// The transfer function that the first picture would give `channel` in `mode`.
Transfer default_transfer(const Volume& volume, int channel, Mode mode = Mode::composite);

inline constexpr int default_star_count = 8;

/// A rig around the volume for the scene's camera or, for a nebula, stars inside it.
std::vector<Star> default_stars(const Scene& scene, const Volume& volume, int count = default_star_count);

/// Changes the mode and supplies what it needs, such as a nebula's stars. Transfer functions are replaced
/// only while they are still the defaults.
void set_mode(Scene& scene, const Volume& volume, Mode mode);

/// Changes the lighting, and supplies stars and their exposure if it needs them and the scene has none.
void set_lighting(Scene& scene, const Volume& volume, Lighting lighting);

/// Replaces the stars by `count` of the default kind for the mode, and sets the exposure for them.
void set_star_count(Scene& scene, const Volume& volume, int count);

bool has_light_background(const Scene& scene);

/// Changes the background. A projection in plain white, as the default is, turns black on a light one, and
/// back.
void set_background(Scene& scene, const glm::dvec4& background);

/// Changes the camera. The default rig of stars turns with it.
void set_camera(Scene& scene, const Volume& volume, const Camera& camera);

}  // namespace volrender
