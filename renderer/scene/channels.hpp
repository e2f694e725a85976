#pragma once

#include <optional>
#include <span>
#include <string>

#include "renderer/scene/scene.hpp"

namespace volrender {

inline bool projects_several_channels(const Scene& scene) {
  return is_projection(scene.mode) && scene.transfers.size() > 1;
}

/// The transfer functions of the channels that the scene's mode draws.
std::span<const Transfer> channels_drawn(const Scene& scene);

/// What to tell the user if that leaves some of the scene's out.
std::optional<std::string> channel_note(const Scene& scene);

}  // namespace volrender
