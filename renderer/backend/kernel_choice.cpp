#include "renderer/backend/kernel_choice.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/backend/variants.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

Variant fastest_variant(const Scene& scene, Kind kind) {
  if (!has_all_variants(kind)) return tuned_variant;
  if (!has_star_loop(kind)) return {Style::templated, 8};
  // Stars that do not fill a batch go through the slower, rolled loop.
  const std::size_t stars = scene.stars.size();
  for (const int factor : {16, 8}) {
    if (stars >= 4 && stars % factor <= stars % 4) return {Style::templated, factor};
  }
  return {Style::templated, stars < 4 ? 2 : 4};
}

}  // namespace

Kind kind_of(const Scene& scene) {
  const auto lit = [&](Kind unlit, Kind headlit, Kind starlit) {
    if (is_star_lit(scene)) return starlit;
    return scene.lighting == Lighting::headlight ? headlit : unlit;
  };
  switch (scene.mode) {
    case Mode::mip:
      return Kind::maximum;
    case Mode::minip:
      return Kind::minimum;
    case Mode::average:
      return Kind::average;
    case Mode::nebula:
      return Kind::nebula;
    case Mode::iso:
      return lit(Kind::iso_unlit, Kind::iso_headlit, Kind::iso_starlit);
    case Mode::composite:
      break;
  }
  if (scene.transfers.size() > 1) return lit(Kind::mixed_unlit, Kind::mixed_headlit, Kind::mixed_starlit);
  return lit(Kind::unlit, Kind::headlit, Kind::starlit);
}

KernelChoice choose_kernel(const Scene& scene, const Variant& wanted) {
  const Kind kind = kind_of(scene);
  if (wanted.style == Style::automatic) return {kind, fastest_variant(scene, kind)};
  if (is_traced(scene) && wanted.style != Style::baseline) {
    throw Error(fmt::format("Traced lighting has no variant {}. Use auto.", name_of(wanted.style)));
  }
  if (!has_all_variants(kind) && wanted.style != Style::baseline) {
    throw Error(fmt::format(
        "The variant {} exists only for one channel in composite or nebula mode. Use auto or baseline.",
        name_of(wanted.style)));
  }
  if (!takes_factor(wanted.style)) return {kind, {wanted.style, 1}};
  if (std::ranges::count(unroll_factors, wanted.unroll) == 0) {
    throw Error(fmt::format("There is no unroll factor {}. Use 2, 4, 8 or 16.", wanted.unroll));
  }
  return {kind, wanted};
}

}  // namespace volrender
