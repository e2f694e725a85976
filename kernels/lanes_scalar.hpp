#pragma once

// Lanes that are plain scalars: the 32 threads of a CUDA warp, or a single lane on the host.

#include <atomic>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

// VOLRENDER_SHARED marks large functions that the CPU calls, where a call is cheap beside their gathers.
#ifdef __CUDACC__
#define VOLRENDER_LANES warp
#define VOLRENDER_INLINE __device__ __forceinline__
#define VOLRENDER_SHARED __device__ __forceinline__
#else
#define VOLRENDER_LANES scalar
#define VOLRENDER_INLINE inline
#define VOLRENDER_SHARED __attribute__((noinline)) inline
#endif

namespace volrender::VOLRENDER_LANES {

using Real = float;
using Int = int;
using Mask = bool;

#ifdef __CUDACC__

inline constexpr int lane_count = 32;
inline constexpr int tile_width = 8;
inline constexpr unsigned whole_warp = 0xffffffffu;

VOLRENDER_INLINE Int lane_index() { return static_cast<int>(threadIdx.x); }
/// Bit i is lane i's mask. Like `any` and `lowest`, it must be called by every lane.
VOLRENDER_INLINE std::uint32_t ballot(Mask mask) { return __ballot_sync(whole_warp, mask); }
VOLRENDER_INLINE bool any(Mask mask) { return __any_sync(whole_warp, mask); }

VOLRENDER_INLINE int lowest(Int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(whole_warp, value);
#else
  for (int distance = 16; distance > 0; distance /= 2) {
    value = ::min(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
#endif
}

VOLRENDER_INLINE int trailing_zeros(std::uint32_t bits) { return __clz(static_cast<int>(__brev(bits))); }
VOLRENDER_INLINE int count_ones(std::uint32_t bits) { return __popc(bits); }
VOLRENDER_INLINE Int highest_bit(Int bits) { return 31 - __clz(bits); }

/// The whole part of a product that is not negative. An integer's bits are also a denormal float, so one
/// multiplication does it; a conversion would go through a unit an eighth as fast.
VOLRENDER_INLINE Int whole_product(Real fraction, int count) {
  float product = 0.0f;
  asm("mul.rm.f32 %0, %1, %2;" : "=f"(product) : "f"(fraction), "f"(__int_as_float(count)));
  return __float_as_int(product);
}

VOLRENDER_INLINE Real min(Real a, Real b) { return fminf(a, b); }
VOLRENDER_INLINE Real max(Real a, Real b) { return fmaxf(a, b); }
VOLRENDER_INLINE Real saturate(Real x) { return __saturatef(x); }
VOLRENDER_INLINE Real rsqrt(Real x) { return rsqrtf(x); }

#else

inline constexpr int lane_count = 1;
inline constexpr int tile_width = 1;

inline Int lane_index() { return 0; }
inline std::uint32_t ballot(Mask mask) { return mask ? 1 : 0; }
inline bool any(Mask mask) { return mask; }
inline int lowest(Int value) { return value; }
inline int trailing_zeros(std::uint32_t bits) { return std::countr_zero(bits); }
inline int count_ones(std::uint32_t bits) { return std::popcount(bits); }
inline Int highest_bit(Int bits) { return 31 - std::countl_zero(static_cast<unsigned>(bits)); }
inline Int whole_product(Real fraction, int count) {
  return static_cast<int>(fraction * static_cast<float>(count));
}
inline Real min(Real a, Real b) { return a < b ? a : b; }
inline Real max(Real a, Real b) { return a > b ? a : b; }
inline Real saturate(Real x) { return min(max(x, 0.0f), 1.0f); }
inline Real rsqrt(Real x) { return 1.0f / std::sqrt(x); }

inline Real from_bits(Int bits) { return std::bit_cast<float>(bits); }

/// Four finite half floats, which are the same for all lanes.
inline void widen_halves(const void* halves, float (&floats)[4]) {
  constexpr float exponent_shift = 0x1p112f;
  std::uint16_t bits[4];
  std::memcpy(bits, halves, sizeof bits);
  for (int i = 0; i < 4; ++i)
    floats[i] = from_bits((bits[i] & 0x7fff) << 13 | (bits[i] & 0x8000) << 16) * exponent_shift;
}

inline Int gather_word(const void* bytes, Int byte_offset) {
  int word = 0;
  std::memcpy(&word, static_cast<const char*>(bytes) + byte_offset, sizeof word);
  return word;
}

#endif

/// The value, which the GPU's compiler must take for a new one. What is computed from it then stays where it
/// is written, instead of being lifted out of loops into registers that the inner loop needs.
VOLRENDER_INLINE int afresh(int value) {
#ifdef __CUDACC__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

/// Adds atomically, and gives the total from before.
VOLRENDER_INLINE std::uint32_t fetch_add(std::uint32_t& total, std::uint32_t amount) {
#ifdef __CUDACC__
  return atomicAdd(&total, amount);
#else
  return std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Whether work for the masked lanes must be done. Unlike `any`, a warp's threads may differ on it.
VOLRENDER_INLINE bool some(Mask mask) { return mask; }

VOLRENDER_INLINE Real select(Mask mask, Real a, Real b) { return mask ? a : b; }
VOLRENDER_INLINE Int select(Mask mask, Int a, Int b) { return mask ? a : b; }
VOLRENDER_INLINE Int min(Int a, Int b) { return a < b ? a : b; }
VOLRENDER_INLINE Int max(Int a, Int b) { return a > b ? a : b; }
VOLRENDER_INLINE Real abs(Real x) { return fabsf(x); }
VOLRENDER_INLINE Real floor(Real x) { return floorf(x); }
VOLRENDER_INLINE Real sqrt(Real x) { return sqrtf(x); }
VOLRENDER_INLINE Real exp2(Real x) { return exp2f(x); }
VOLRENDER_INLINE Real log2(Real x) { return log2f(x); }
VOLRENDER_INLINE Real atan(Real x) { return atanf(x); }
VOLRENDER_INLINE Int to_int(Real x) { return static_cast<int>(x); }
VOLRENDER_INLINE Int shift_right(Int bits, Int count) {
  return static_cast<int>(static_cast<unsigned>(bits) >> count);
}
VOLRENDER_INLINE Int shift_left(Int bits, Int count) { return bits << (count & 31); }
VOLRENDER_INLINE Real to_real(Int x) { return static_cast<float>(x); }

VOLRENDER_INLINE Real gather(const float* array, Int index) { return array[index]; }
VOLRENDER_INLINE Int gather(const int* array, Int index) { return array[index]; }
/// The array must have an element to spare after its last.
VOLRENDER_INLINE Int gather(const std::uint16_t* array, Int index) { return array[index]; }

/// How many lanes the calling thread holds, and their values one by one.
inline constexpr int own_lanes = 1;
template <class T>
VOLRENDER_INLINE void unpack(T lanes, T* values) {
  *values = lanes;
}
template <class T>
VOLRENDER_INLINE T pack(const T* values) {
  return *values;
}

}  // namespace volrender::VOLRENDER_LANES
