#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/variant.hpp"
#include "renderer/scene/scene.hpp"

namespace volrender {

/// The name on the command line, such as "template" or "back-to-front".
std::string_view name_of(Style style);
std::optional<Style> style_named(std::string_view name);

/// Such as "pragma x4" or "rolled".
std::string label_of(const Variant& variant);

/// Every variant there is, `auto` first.
std::vector<Variant> all_variants();

/// Those that can draw the scene: all of them for one channel in composite or nebula mode, else `auto` and
/// `baseline`.
std::vector<Variant> variants_for(const Scene& scene);

}  // namespace volrender
