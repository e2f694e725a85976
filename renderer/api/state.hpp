#pragma once

#include "include/volrender/volrender.hpp"
#include "renderer/output/input.hpp"

namespace volrender::api {

struct Volume::State {
  std::shared_ptr<const volrender::Volume> volume;
  std::filesystem::path path;  ///< Empty for voxels in memory
};

struct Scene::State : OpenedInput {};

}  // namespace volrender::api
