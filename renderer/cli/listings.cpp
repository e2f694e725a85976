#include "renderer/cli/listings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "renderer/backend/variants.hpp"
#include "renderer/output/input.hpp"
#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/presets.hpp"

namespace volrender {

std::string variant_listing() {
  constexpr std::pair<Style, const char*> styles[] = {
      {Style::automatic, "The fastest for the scene (default)"},
      {Style::pragma, "#pragma unroll N"},
      {Style::macro, "The loop body's text pasted N times"},
      {Style::function, "A device function called N times"},
      {Style::templated, "An index sequence of N, expanded"},
      {Style::rolled, "Not unrolled"},
      {Style::compiler, "Unrolled as the compiler sees fit"},
      {Style::baseline, "Every acceleration off"},
      {Style::back_to_front, "The baseline in reverse order, with no early termination"}};
  std::string text;
  for (const auto& [style, description] : styles) {
    text +=
        fmt::format("{:15}{}{}\n", name_of(style), description,
                    takes_factor(style) ? fmt::format("; --unroll {}", fmt::join(unroll_factors, ", ")) : "");
  }
  return text;
}

std::string preset_listing() {
  std::string text;
  for (const PresetInfo& preset : presets()) {
    text += fmt::format("{:16}{}{}\n", preset.name, preset.hounsfield ? "CT: " : "", preset.description);
  }
  for (const std::string_view name : color_map_names()) text += fmt::format("{:16}Colour map\n", name);
  return text;
}

std::string example_listing() {
  std::string text;
  for (const auto& example : examples()) text += example.first + "\n";
  return text;
}

}  // namespace volrender
