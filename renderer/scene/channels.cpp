#include "renderer/scene/channels.hpp"

#include <fmt/format.h>

#include "renderer/scene/names.hpp"

namespace volrender {

std::span<const Transfer> channels_drawn(const Scene& scene) {
  const std::span all(scene.transfers);
  return scene.mode == Mode::composite || is_projection(scene.mode) || all.empty() ? all : all.first(1);
}

std::optional<std::string> channel_note(const Scene& scene) {
  if (channels_drawn(scene).size() == scene.transfers.size()) return std::nullopt;
  return fmt::format("{} mode draws only the first channel shown, which is {}", name_of(scene.mode),
                     scene.transfers.front().channel);
}

}  // namespace volrender
