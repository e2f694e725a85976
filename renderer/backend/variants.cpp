#include "renderer/backend/variants.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "renderer/backend/kernel_choice.hpp"

namespace volrender {
namespace {

constexpr std::array<std::string_view, 9> style_names{
    "auto", "pragma", "macro", "function", "template", "rolled", "compiler", "baseline", "back-to-front"};

}  // namespace

std::string_view name_of(Style style) { return style_names[static_cast<std::size_t>(style)]; }

std::optional<Style> style_named(std::string_view name) {
  const auto* const found = std::ranges::find(style_names, name);
  if (found == style_names.end()) return std::nullopt;
  return static_cast<Style>(found - style_names.begin());
}

std::string label_of(const Variant& variant) {
  if (!takes_factor(variant.style)) return std::string(name_of(variant.style));
  return fmt::format("{} x{}", name_of(variant.style), variant.unroll);
}

std::vector<Variant> all_variants() {
  std::vector<Variant> variants;
  for (std::size_t i = 0; i < style_names.size(); ++i) {
    const auto style = static_cast<Style>(i);
    if (takes_factor(style)) {
      for (const int factor : unroll_factors) variants.push_back({style, factor});
    } else {
      variants.push_back({style, 1});
    }
  }
  return variants;
}

std::vector<Variant> variants_for(const Scene& scene) {
  if (has_all_variants(kind_of(scene)) && !is_traced(scene)) return all_variants();
  return {{Style::automatic, 1}, {Style::baseline, 1}};
}

}  // namespace volrender
