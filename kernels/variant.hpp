#pragma once

namespace volrender {

/// How the marcher's inner loop is repeated: the star loop where there are stars, else the march loop.
enum class Style {
  automatic,      ///< Whichever is fastest for the scene
  pragma,         ///< #pragma unroll N
  macro,          ///< The body's text pasted N times
  function,       ///< A device function called N times
  templated,      ///< An index sequence of N, expanded
  rolled,         ///< #pragma unroll 1
  compiler,       ///< No pragma: the compiler decides
  baseline,       ///< Every acceleration off; the oracle for the others
  back_to_front,  ///< The baseline in reverse order, which cannot stop early
};

inline constexpr int unroll_factors[] = {2, 4, 8, 16};

constexpr bool takes_factor(Style style) { return style >= Style::pragma && style <= Style::templated; }

struct Variant {
  Style style = Style::automatic;
  int unroll = 1;  ///< One of unroll_factors where the style takes a factor, else 1

  bool operator==(const Variant&) const = default;
};

}  // namespace volrender
