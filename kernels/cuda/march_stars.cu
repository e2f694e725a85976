#include "kernels/cuda/march.cuh"

namespace volrender::cuda {

MarchKernel star_kernel(const KernelChoice& choice) {
  return kernel_for<MarchKernels, Kind::starlit, Kind::nebula>(choice);
}

}  // namespace volrender::cuda
