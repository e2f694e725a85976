#pragma once

// What the builds of the passes offer to host code.

#include <glm/vec3.hpp>

namespace volrender {

struct Pass;

namespace cpu {
void run_row(const Pass& pass, int width, int y, int z);
}

namespace cuda {
/// On the default stream.
void launch(const Pass& pass, const glm::ivec3& extent);
}  // namespace cuda

}  // namespace volrender
