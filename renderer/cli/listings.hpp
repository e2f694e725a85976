#pragma once

#include <string>

namespace volrender {

/// A line each, starting with the name.
std::string variant_listing();
std::string preset_listing();
std::string example_listing();

}  // namespace volrender
