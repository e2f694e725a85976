#pragma once

#include "renderer/io/layout.hpp"

/// One function for each format. Those that return a Layout read only the header.
namespace volrender::io {

Layout read_nrrd(const fs::path& path);
Layout read_raw(const fs::path& path, const ReadOptions& options);

}  // namespace volrender::io
