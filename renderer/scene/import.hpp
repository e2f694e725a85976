#pragma once

#include <filesystem>

#include "renderer/scene/scene.hpp"

namespace volrender {

/// Reads the first map of a ParaView preset file. Colours alone are spread over the transfer function's
/// window. With opacities they replace it, at the file's own values unless those lie within -1 to 1.
void import_paraview_map(const std::filesystem::path& path, Transfer& transfer);

/// Reads a 3D Slicer volume property: `transfer`, and the scene's interpolation, lighting and material.
void import_slicer_property(const std::filesystem::path& path, Scene& scene, Transfer& transfer);

}  // namespace volrender
