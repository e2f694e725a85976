#pragma once

// The unrolling styles. VOLRENDER_REPEAT(style, factor, count, body) runs `body` for i from 0 to count - 1.
// The body is written once, at the call; the styles differ only in how its copies are made.

#include <utility>

#include "kernels/lanes.hpp"
#include "kernels/variant.hpp"

#define VOLRENDER_PRAGMA(text) _Pragma(#text)
#if defined(__CUDACC__) || defined(__clang__)
#define VOLRENDER_UNROLL(factor) VOLRENDER_PRAGMA(unroll factor)
#else
#define VOLRENDER_UNROLL(factor) VOLRENDER_PRAGMA(GCC unroll factor)
#endif

// Keeps a loop around the inner one from being unrolled too, which nvcc would do unasked.
#ifdef __CUDACC__
#define VOLRENDER_ROLLED VOLRENDER_UNROLL(1)
#else
#define VOLRENDER_ROLLED
#endif

namespace volrender::VOLRENDER_LANES {

/// The `function` style: the body is a function, called once per copy.
template <int factor, class Body>
VOLRENDER_INLINE void call_copies(const Body& body, int first) {
  // clang-format off
  body(first); body(first + 1);
  if constexpr (factor >= 4) { body(first + 2); body(first + 3); }
  if constexpr (factor >= 8) { body(first + 4); body(first + 5); body(first + 6); body(first + 7); }
  if constexpr (factor >= 16) {
    body(first + 8); body(first + 9); body(first + 10); body(first + 11);
    body(first + 12); body(first + 13); body(first + 14); body(first + 15);
  }
  // clang-format on
}

/// The `template` style: a fold over an index sequence.
template <class Body, int... offsets>
VOLRENDER_INLINE void expand_copies(const Body& body, int first, std::integer_sequence<int, offsets...>) {
  (body(first + offsets), ...);
}

}  // namespace volrender::VOLRENDER_LANES

// clang-format off
// The `macro` style: the preprocessor pastes the body's text.
#define VOLRENDER_PASTE_1(index, ...) { [[maybe_unused]] const int i = (index); __VA_ARGS__ }
#define VOLRENDER_PASTE_2(index, ...) VOLRENDER_PASTE_1(index, __VA_ARGS__) VOLRENDER_PASTE_1((index) + 1, __VA_ARGS__)
#define VOLRENDER_PASTE_4(index, ...) VOLRENDER_PASTE_2(index, __VA_ARGS__) VOLRENDER_PASTE_2((index) + 2, __VA_ARGS__)
#define VOLRENDER_PASTE_8(index, ...) VOLRENDER_PASTE_4(index, __VA_ARGS__) VOLRENDER_PASTE_4((index) + 4, __VA_ARGS__)

// The `pragma` style. GCC takes only a literal factor.
#define VOLRENDER_PRAGMA_LOOP(factor, literal, first, count, ...)                                           \
  if constexpr ((factor) == (literal)) {                                                                    \
    VOLRENDER_UNROLL(literal) for (int i = (first); i < (count); ++i) { __VA_ARGS__ }                       \
  }

#define VOLRENDER_REPEAT(style, factor, count, ...)                                                         \
  if constexpr ((style) == Style::compiler) {                                                               \
    for (int i = 0; i < (count); ++i) { __VA_ARGS__ }                                                       \
  } else if constexpr ((style) == Style::pragma) {                                                          \
    VOLRENDER_PRAGMA_LOOP(factor, 2, 0, count, __VA_ARGS__)                                                 \
    VOLRENDER_PRAGMA_LOOP(factor, 4, 0, count, __VA_ARGS__)                                                 \
    VOLRENDER_PRAGMA_LOOP(factor, 8, 0, count, __VA_ARGS__)                                                 \
    VOLRENDER_PRAGMA_LOOP(factor, 16, 0, count, __VA_ARGS__)                                                \
  } else {                                                                                                  \
    int done = 0;                                                                                           \
    if constexpr (takes_factor(style)) {                                                                    \
      VOLRENDER_UNROLL(1) for (; done + (factor) <= (count); done += (factor)) {                            \
        if constexpr ((style) == Style::macro) {                                                            \
          VOLRENDER_PASTE_2(done, __VA_ARGS__)                                                              \
          if constexpr ((factor) >= 4) { VOLRENDER_PASTE_2(done + 2, __VA_ARGS__) }                         \
          if constexpr ((factor) >= 8) { VOLRENDER_PASTE_4(done + 4, __VA_ARGS__) }                         \
          if constexpr ((factor) >= 16) { VOLRENDER_PASTE_8(done + 8, __VA_ARGS__) }                        \
        } else {                                                                                            \
          const auto body = [&]([[maybe_unused]] int i) { __VA_ARGS__ };                                    \
          if constexpr ((style) == Style::function) call_copies<(factor)>(body, done);                      \
          else expand_copies(body, done, std::make_integer_sequence<int, (factor)>{});                      \
        }                                                                                                   \
      }                                                                                                     \
    }                                                                                                       \
    /* The remainder, and the whole of a rolled loop. Only this pragma keeps a loop rolled. */              \
    VOLRENDER_PRAGMA_LOOP(1, 1, done, count, __VA_ARGS__)                                                   \
  }
// clang-format on
