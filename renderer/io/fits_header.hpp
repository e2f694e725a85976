#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace volrender::io {

/// The header of a FITS file's first image with three or more axes.
struct FitsHeader {
  std::size_t data_offset = 0;
  std::function<std::string(const std::string& key)> text;  ///< Empty if the key has no value
};

/// In the module "fits". The file's `bytes` must outlive the header.
extern "C" void volrender_read_fits_header(std::string_view bytes, FitsHeader& header);

}  // namespace volrender::io
