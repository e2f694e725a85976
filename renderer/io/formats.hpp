#pragma once

#include <optional>

#include "renderer/io/layout.hpp"

/// One function for each format. Those that return a Layout read only the header.
namespace volrender::io {

Layout read_metaimage(const fs::path& path);
Layout read_mrc(const fs::path& path);
/// Also ANALYZE 7.5, and either file of a .hdr and .img pair.
Layout read_nifti(const fs::path& given);
Layout read_npy(const fs::path& path);
Layout read_nrrd(const fs::path& path);
Layout read_raw(const fs::path& path, const ReadOptions& given);
Layout read_vtk(const fs::path& path);

Volume read_dust_recipe(const fs::path& path, const Progress& progress);
Volume read_fits(const fs::path& path, const Progress& progress);
Volume read_tiff(const fs::path& path, const Progress& progress);

/// The numbered TIFF or PNG slices among `files`, if there are any.
std::optional<Volume> read_slice_files(const std::vector<fs::path>& files, const Progress& progress);

/// Whether the first bytes of a file are those of DICOM.
bool starts_like_dicom(std::string_view head);

/// A series from a folder, or the one that a file belongs to. Unset if there is no DICOM image.
std::optional<Volume> read_dicom(const fs::path& path, const ReadOptions& options, const Progress& progress);

}  // namespace volrender::io
