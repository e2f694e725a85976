#pragma once

#include "renderer/io/tiff_file.hpp"

/// What the descriptions in TIFF files say about a volume.
namespace volrender::io {

/// The images of a TIFF volume in the order of its layout.
struct TiffStack {
  Layout layout;
  std::vector<std::pair<std::size_t, TiffPage>> pages;  ///< Each with its file's index in the layout
};

/// From the OME-XML in the description of an open file.
TiffStack read_ome(TiffFile& file, const std::string& xml);

inline bool is_ome(std::string_view description) {
  return description.find("<OME") != std::string_view::npos;
}

/// Takes the spacing from the current page: its resolution, and ImageJ's description.
void read_tiff_spacing(const TiffFile& file, Volume& volume);

}  // namespace volrender::io
