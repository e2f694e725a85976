#pragma once

// Texture access, by the texture units on a GPU and by gathers on a CPU:
//
//   sample(volume, position), sample4(volume, position)     trilinear, of one and of four components
//   differences(volume, position)                           of the texels one to each side, interpolated
//   lookup(table, x, y), lookup4(table, x, y)               bilinear
//   read(volume, index)                                     one texel of one component; scalar lanes only
//   write(volume, index, value)                             one texel

#ifdef __CUDACC__
#include "kernels/sampler_cuda.hpp"
#else
#include "kernels/sampler_cpu.hpp"
#endif
