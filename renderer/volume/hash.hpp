#pragma once

#include <string>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// 32 hexadecimal digits that stand for the dimensions, type, rescaling and voxels, whatever file they came
/// from. Users store them, so every release gives the same ones. The geometry is not part of it.
/// Of over 256 MiB, it covers 256 evenly spread blocks of 1 MiB, so that a mapped file is not read whole.
std::string content_hash(const Volume& volume);

}  // namespace volrender
