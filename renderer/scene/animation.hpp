#pragma once

#include <functional>
#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// A movie: the scene of each of its pictures.
struct Animation {
  int length = 1;
  std::function<Scene(int picture)> scene_at;
};

/// The same scene `length` times, to add a turntable or a time series to.
Animation still(const Scene& scene, int length);

/// Passes through `keys` at even intervals, easing out of and into each. The camera, clipping, transfer
/// functions, lights and colours change smoothly; what cannot, such as the mode, changes at the key. The size
/// and the exposure stay those of the first.
Animation through_keyframes(std::vector<Scene> keys, const Volume& volume, int length);

/// Adds one turn of the camera about its target and `up`. The picture after the last would be the first.
Animation with_turntable(Animation animation);

/// Spreads the volume's time frames evenly over the movie.
Animation with_time_series(Animation animation, int frames);

}  // namespace volrender
