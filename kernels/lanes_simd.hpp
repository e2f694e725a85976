#pragma once

// Lanes that are a SIMD vector of the instruction set that this file is compiled for. It offers what
// lanes_scalar.hpp does, where the functions are described.

#include <cstdint>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#define VOLRENDER_LANES VOLRENDER_SIMD
#define VOLRENDER_INLINE __attribute__((always_inline)) inline
// Flattened so that no function from outside the namespace is emitted with this instruction set: the linker
// could choose that copy for code that runs on any processor.
#define VOLRENDER_SHARED __attribute__((noinline, flatten)) inline

namespace volrender::VOLRENDER_LANES {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> reals;
inline constexpr hn::ScalableTag<int> ints;
inline constexpr hn::ScalableTag<unsigned> words;
inline constexpr int lane_count = static_cast<int>(hn::MaxLanes(reals));
inline constexpr int own_lanes = lane_count;
inline constexpr int tile_width = 4;

struct Mask {
  hn::Mask<decltype(reals)> raw;
};

struct Real {
  hn::Vec<decltype(reals)> raw;

  Real() = default;
  VOLRENDER_INLINE Real(float all) : raw(hn::Set(reals, all)) {}
  VOLRENDER_INLINE Real(decltype(raw) lanes) : raw(lanes) {}
};

struct Int {
  hn::Vec<decltype(ints)> raw;

  Int() = default;
  VOLRENDER_INLINE Int(int all) : raw(hn::Set(ints, all)) {}
  VOLRENDER_INLINE Int(decltype(raw) lanes) : raw(lanes) {}
  Int(float) = delete;
};

VOLRENDER_INLINE Mask operator&&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
VOLRENDER_INLINE Mask operator||(Mask a, Mask b) { return {hn::Or(a.raw, b.raw)}; }
VOLRENDER_INLINE Mask operator!(Mask a) { return {hn::Not(a.raw)}; }

VOLRENDER_INLINE Real operator+(Real a, Real b) { return hn::Add(a.raw, b.raw); }
VOLRENDER_INLINE Real operator-(Real a, Real b) { return hn::Sub(a.raw, b.raw); }
VOLRENDER_INLINE Real operator*(Real a, Real b) { return hn::Mul(a.raw, b.raw); }
VOLRENDER_INLINE Real operator/(Real a, Real b) { return hn::Div(a.raw, b.raw); }
VOLRENDER_INLINE Real operator-(Real a) { return hn::Neg(a.raw); }
VOLRENDER_INLINE Mask operator<(Real a, Real b) { return {hn::Lt(a.raw, b.raw)}; }
VOLRENDER_INLINE Mask operator<=(Real a, Real b) { return {hn::Le(a.raw, b.raw)}; }
VOLRENDER_INLINE Mask operator>(Real a, Real b) { return b < a; }
VOLRENDER_INLINE Mask operator>=(Real a, Real b) { return b <= a; }

VOLRENDER_INLINE Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
VOLRENDER_INLINE Int operator-(Int a, Int b) { return hn::Sub(a.raw, b.raw); }
VOLRENDER_INLINE Int operator*(Int a, Int b) { return hn::Mul(a.raw, b.raw); }
VOLRENDER_INLINE Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
VOLRENDER_INLINE Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
VOLRENDER_INLINE Int operator<<(Int a, int count) { return hn::ShiftLeftSame(a.raw, count); }
VOLRENDER_INLINE Int operator>>(Int a, int count) { return hn::ShiftRightSame(a.raw, count); }
VOLRENDER_INLINE Mask operator<(Int a, Int b) { return {hn::RebindMask(reals, hn::Lt(a.raw, b.raw))}; }
VOLRENDER_INLINE Mask operator>(Int a, Int b) { return b < a; }

VOLRENDER_INLINE int afresh(int value) { return value; }
VOLRENDER_INLINE Int lane_index() { return hn::Iota(ints, 0); }
VOLRENDER_INLINE bool any(Mask mask) { return !hn::AllFalse(reals, mask.raw); }
VOLRENDER_INLINE bool some(Mask mask) { return any(mask); }
VOLRENDER_INLINE int lowest(Int value) { return hn::GetLane(hn::MinOfLanes(ints, value.raw)); }
VOLRENDER_INLINE int trailing_zeros(std::uint32_t bits) { return bits == 0 ? 32 : __builtin_ctz(bits); }

VOLRENDER_INLINE int count_ones(std::uint32_t bits) { return __builtin_popcount(bits); }

VOLRENDER_INLINE std::uint32_t ballot(Mask mask) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(reals, mask.raw, bytes);
  return bytes[0] | bytes[1] << 8;
}

VOLRENDER_INLINE Real select(Mask mask, Real a, Real b) { return hn::IfThenElse(mask.raw, a.raw, b.raw); }
VOLRENDER_INLINE Int select(Mask mask, Int a, Int b) {
  return hn::IfThenElse(hn::RebindMask(ints, mask.raw), a.raw, b.raw);
}

// On x86 these give `b` where `a` is NaN, as the scalar forms do.
VOLRENDER_INLINE Real min(Real a, Real b) { return hn::Min(a.raw, b.raw); }
VOLRENDER_INLINE Real max(Real a, Real b) { return hn::Max(a.raw, b.raw); }
VOLRENDER_INLINE Int min(Int a, Int b) { return hn::Min(a.raw, b.raw); }
VOLRENDER_INLINE Int max(Int a, Int b) { return hn::Max(a.raw, b.raw); }
VOLRENDER_INLINE int min(int a, int b) { return a < b ? a : b; }
VOLRENDER_INLINE int max(int a, int b) { return a > b ? a : b; }
VOLRENDER_INLINE Real saturate(Real x) { return min(max(x, 0.0f), 1.0f); }
VOLRENDER_INLINE Real abs(Real x) { return hn::Abs(x.raw); }
VOLRENDER_INLINE Real floor(Real x) { return hn::Floor(x.raw); }
VOLRENDER_INLINE Real sqrt(Real x) { return hn::Sqrt(x.raw); }
VOLRENDER_INLINE Real rsqrt(Real x) { return 1.0f / sqrt(x); }
VOLRENDER_SHARED Real atan(Real x) { return hn::Atan(reals, x.raw); }
VOLRENDER_INLINE Int to_int(Real x) { return hn::ConvertTo(ints, x.raw); }
VOLRENDER_INLINE Int whole_product(Real fraction, int count) {
  return to_int(fraction * static_cast<float>(count));
}
VOLRENDER_INLINE Real to_real(Int x) { return hn::ConvertTo(reals, x.raw); }
VOLRENDER_INLINE Real from_bits(Int bits) { return hn::BitCast(reals, bits.raw); }

VOLRENDER_INLINE Int to_bits(Real x) { return hn::BitCast(ints, x.raw); }

// Power series that are short enough to inline in the star loop. They leave out the last bit and the special
// cases of Highway's Exp and Log.

VOLRENDER_INLINE Real exp2(Real x) {
  const Real bounded = min(max(x, -100.0f), 127.0f);
  const Real whole = hn::Round(bounded.raw);
  const Real f = (bounded - whole) * 0.69314718f;
  const Real high_terms = 1.0f / 24 + f * (1.0f / 120 + f * (1.0f / 720));
  return (1.0f + f * (1.0f + f * (0.5f + f * (1.0f / 6 + f * high_terms)))) *
         from_bits((to_int(whole) + 127) << 23);
}

/// Of a positive, normal float.
VOLRENDER_INLINE Real log2(Real x) {
  const Int whole = (to_bits(x) - to_bits(0.70710678f)) >> 23;
  const Real near_one = from_bits(to_bits(x) - (whole << 23));
  const Real s = (near_one - 1.0f) / (near_one + 1.0f), squared = s * s;
  return to_real(whole) +
         2.88539008f * s * (1.0f + squared * (1.0f / 3 + squared * (0.2f + squared * (1.0f / 7))));
}

/// Of up to 24 bits.
VOLRENDER_INLINE Int highest_bit(Int bits) { return (to_bits(to_real(bits)) >> 23) - 127; }
VOLRENDER_INLINE Int shift_left(Int bits, Int count) { return hn::Shl(bits.raw, (count & 31).raw); }

VOLRENDER_INLINE Int shift_right(Int bits, Int count) {
  return hn::BitCast(ints, hn::Shr(hn::BitCast(words, bits.raw), hn::BitCast(words, count.raw)));
}

VOLRENDER_INLINE void widen_halves(const void* halves, float (&floats)[4]) {
  constexpr hn::FixedTag<float, 4> four;
  const auto narrow =
      hn::LoadU(hn::FixedTag<hwy::float16_t, 4>(), static_cast<const hwy::float16_t*>(halves));
  hn::StoreU(hn::PromoteTo(four, narrow), four, floats);
}

VOLRENDER_INLINE Int gather_word(const void* bytes, Int byte_offset) {
  return hn::GatherOffset(ints, static_cast<const int*>(bytes), byte_offset.raw);
}
VOLRENDER_INLINE Real gather(const float* array, Int index) {
  return hn::GatherIndex(reals, array, index.raw);
}
VOLRENDER_INLINE Int gather(const int* array, Int index) { return hn::GatherIndex(ints, array, index.raw); }
VOLRENDER_INLINE Int gather(const std::uint16_t* array, Int index) {
  return gather_word(array, index + index) & 0xffff;
}

VOLRENDER_INLINE void unpack(Real lanes, float* values) { hn::StoreU(lanes.raw, reals, values); }
VOLRENDER_INLINE void unpack(Int lanes, int* values) { hn::StoreU(lanes.raw, ints, values); }
VOLRENDER_INLINE Real pack(const float* values) { return hn::LoadU(reals, values); }
VOLRENDER_INLINE Int pack(const int* values) { return hn::LoadU(ints, values); }

}  // namespace volrender::VOLRENDER_LANES
