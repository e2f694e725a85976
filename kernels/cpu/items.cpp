#include "kernels/items.hpp"

#include "kernels/cpu/kernels.hpp"

namespace volrender::cpu {

void run_row(const ItemJob& job, int y, int z) {
  std::visit(
      [&](const auto& one) {
        for (int x = 0; x < one.extent.x; ++x) scalar::run_item(one, {x, y, z});
      },
      job);
}

}  // namespace volrender::cpu
