#pragma once

#include <filesystem>
#include <string>

namespace volrender {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// The text of a scene or preset, without a byte-order mark. Throws an Error that names the file.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace volrender
