#pragma once

#include <string>
#include <vector>

#include "renderer/io/file.hpp"

namespace volrender::io {

bool is_named_gz(const fs::path& path);

/// The extension in lower case, and the one before a final ".gz".
std::string extension_of(const fs::path& path);

/// The path with another extension in the place of extension_of(path), and without a final ".gz".
fs::path with_extension(const fs::path& path, const std::string& extension);

/// The path itself, or else its namesake in other case or with forward slashes, as when it comes from
/// Windows.
fs::path find_ignoring_case(const fs::path& path);

/// The namesake that has this extension, with or without ".gz". Where there are both, it is gzipped if `path`
/// is.
fs::path file_of_pair(const fs::path& path, const std::string& extension);

/// The regular files in a folder and `depth` levels below it, hidden ones left out, in natural order.
std::vector<fs::path> list_files(const fs::path& folder, int depth = 0);

}  // namespace volrender::io
