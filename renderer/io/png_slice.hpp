#pragma once

#include "renderer/io/slices.hpp"

namespace volrender::io {

/// A PNG image as 8 or 16 bits, without its alpha.
SliceFormat png_format(const fs::path& path);
void read_png_slice(const fs::path& path, const SliceFormat& expected, const SliceTarget& target);

}  // namespace volrender::io
