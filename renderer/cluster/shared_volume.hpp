#pragma once

#include "renderer/cluster/world.hpp"
#include "renderer/io/load.hpp"

namespace volrender {

/// As load_volume, called by all the ranks of one machine. Voxels that need decoding are decoded by the first
/// rank alone, into a nameless file that all of them map. A rank that cannot have that file reads for itself.
Volume load_shared_volume(const World& machine, const std::filesystem::path& path, const ReadOptions& options,
                          const Progress& progress);

}  // namespace volrender
