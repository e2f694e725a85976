#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// What the user says about a file. Scenes store it beside the volume's path.
struct ReadOptions {
  std::optional<glm::ivec3> dims;     ///< Of a raw file
  std::optional<VoxelType> type;      ///< Of a raw file
  bool big_endian = false;            ///< Of a raw file
  std::size_t header_bytes = 0;       ///< Of a raw file
  std::optional<glm::dvec3> spacing;  ///< Replaces what any file says
  std::optional<int> series;          ///< Which DICOM series, from 1, in the order in which they are listed

  bool operator==(const ReadOptions&) const = default;
};

/// Hears the fraction done, from any thread but one at a time. It may throw to cancel the work.
using Progress = std::function<void(double fraction)>;

/// Reads a volume file or a folder of slices. Throws an Error that names the file and the cause.
Volume load_volume(const std::filesystem::path& path, const ReadOptions& options = {},
                   const Progress& progress = {});

}  // namespace volrender
