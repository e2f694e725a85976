#pragma once

#include <span>
#include <string_view>

#include "renderer/scene/presets.hpp"
#include "renderer/scene/survey.hpp"

namespace volrender {

/// A preset: a rule that makes a transfer function for a surveyed channel.
struct Look {
  PresetInfo info;
  Transfer (*make)(const Survey&, const Volume&);
};

std::span<const Look> looks();

/// The look that suits the kind of data, for a channel shown alone in composite mode.
Transfer automatic_look(const Survey& survey, const Volume& volume);

/// For one of several channels: a single colour that grows denser with the value.
Transfer channel_look(const Survey& survey, const Volume& volume, const glm::dvec3& color);

/// For mip, minip and average: from clear at the ground to opaque `color`.
Transfer projection_look(const Survey& survey, const Volume& volume, Mode mode, const glm::dvec3& color);

}  // namespace volrender
