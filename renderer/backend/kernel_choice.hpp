#pragma once

#include "kernels/march_params.hpp"
#include "renderer/scene/scene.hpp"

namespace volrender {

Kind kind_of(const Scene& scene);

/// Resolves `auto`. Throws an Error for a variant that the scene lacks.
KernelChoice choose_kernel(const Scene& scene, const Variant& wanted);

}  // namespace volrender
