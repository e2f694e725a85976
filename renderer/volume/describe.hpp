#pragma once

#include <string>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// What `--info` prints: lines for people, the volume's notes among them. It reads every voxel.
std::string describe_as_text(const Volume& volume);

/// What `--info --json` prints: one object and a line break. It reads every voxel.
std::string describe_as_json(const Volume& volume);

}  // namespace volrender
