#pragma once

namespace volrender {

/// The kinds of GPU instruction by which a loop's body is recognised.
enum class Operation {
  other,
  volume_fetch,  ///< From a 3D texture
  table_fetch,   ///< From a 1D or 2D texture
  call,
  barrier,
  shuffle,
  bit_search,
  multiply_add,
};

}  // namespace volrender
