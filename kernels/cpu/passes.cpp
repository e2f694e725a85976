#include "kernels/passes/diffuse.hpp"
#include "kernels/passes/launch.hpp"
#include "kernels/passes/majorants.hpp"
#include "kernels/passes/pass.hpp"
#include "kernels/passes/picture.hpp"
#include "kernels/passes/tracer.hpp"

namespace volrender::cpu {

void run_row(const Pass& pass, int width, int y, int z) {
  std::visit(
      [&](const auto& job) {
        for (int x = 0; x < width; ++x) scalar::run_item(job, {x, y, z});
      },
      pass.job);
}

}  // namespace volrender::cpu
