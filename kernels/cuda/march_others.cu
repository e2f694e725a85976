#include "kernels/cuda/march.cuh"

namespace volrender::cuda {

MarchKernel other_kernel(const KernelChoice& choice) {
  return kernel_for<MarchKernels, Kind::mixed_unlit, Kind::average>(choice);
}

}  // namespace volrender::cuda
