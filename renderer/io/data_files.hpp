#pragma once

#include <string_view>

#include "renderer/io/layout.hpp"

namespace volrender::io {

/// The most bytes that a text header may have.
inline constexpr std::size_t most_header_bytes = std::size_t{16} << 20;

/// The start of a file, up to and beyond the place where its text header ends.
std::string read_text_header(const fs::path& path);

/// Sets the data files that a NRRD or MetaImage header names: one name, a pattern such as "s%03d.raw 1 90 1",
/// or "LIST" with the names in the `rest` of the header.
void set_data_files(Layout& layout, const fs::path& header, std::string_view value, std::string_view rest);

}  // namespace volrender::io
