#pragma once

#include <filesystem>
#include <string>

#include <nlohmann/json.hpp>

namespace volrender {

using Json = nlohmann::ordered_json;

/// Allows comments. Refuses repeated keys and deep nesting, with an Error that names `source`.
Json parse_json(const std::string& text, const std::filesystem::path& source);

/// Indented, with each list of numbers on one line.
std::string format_json(const Json& json, int indent = 0);

}  // namespace volrender
