#include "kernels/cuda/march.cuh"

namespace volrender::cuda {

MarchKernel plain_light_kernel(const KernelChoice& choice) {
  return kernel_for<MarchKernels, Kind::unlit, Kind::headlit>(choice);
}

}  // namespace volrender::cuda
