#pragma once

#include <cstddef>

#include "renderer/volume/volume.hpp"

namespace volrender {

/// Of the finite values, after rescaling. With no finite value, min, max and mean are 0.
struct Statistics {
  double min = 0.0;
  double max = 0.0;
  double mean = 0.0;
  std::size_t finite_count = 0;
  std::size_t nan_count = 0;
};

Statistics statistics_of(const Field& field);

/// Over all channels and frames.
Statistics statistics_of(const Volume& volume);

}  // namespace volrender
