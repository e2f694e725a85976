#pragma once

#include <span>
#include <string_view>

#include "renderer/scene/survey.hpp"

namespace volrender {

struct PresetInfo {
  std::string_view name;  ///< Followed by a zero byte, as is the description
  std::string_view description;
  bool hounsfield = false;  ///< Whether it is for CT; the others adapt to any data
};

/// A preset: a rule that makes a transfer function for a surveyed channel.
struct Look {
  PresetInfo info;
  Transfer (*make)(const Survey&, const Volume&);
  Material material;
};

/// For surfaces, which the lights shape.
inline constexpr Material solid_material{.ambient = 0.15, .diffuse = 0.72, .specular = 0.16, .shininess = 24};

std::span<const Look> looks();

/// Null if there is none.
const Look* look_named(std::string_view name);

/// The look that suits the kind of data, for a channel shown alone in composite mode.
const Look& automatic_look(const Survey& survey);

/// For one of several channels: a single colour that grows denser with the value.
Transfer channel_look(const Survey& survey, const Volume& volume, const glm::dvec3& color);

/// For mip, minip and average: from clear at the ground to opaque `color`.
Transfer projection_look(const Survey& survey, const Volume& volume, Mode mode, const glm::dvec3& color);

}  // namespace volrender
