#pragma once

// The one place where run-time choices become template arguments. `Table::template at<kind, style, factor>()`
// gives a back end's handle for that kernel.

#include <utility>

#include "kernels/march_params.hpp"

namespace volrender {

template <class Table, Kind kind, Style style>
auto kernel_with_factor(int factor) {
  if (factor == 2) return Table::template at<kind, style, 2>();
  if (factor == 4) return Table::template at<kind, style, 4>();
  if (factor == 8) return Table::template at<kind, style, 8>();
  return Table::template at<kind, style, 16>();
}

template <class Table, Kind kind>
auto kernel_of_kind(const Variant& variant) {
  if (variant.style == Style::baseline) return Table::template at<kind, Style::baseline, 1>();
  if constexpr (has_all_variants(kind)) {
    switch (variant.style) {
      case Style::pragma:
        return kernel_with_factor<Table, kind, Style::pragma>(variant.unroll);
      case Style::macro:
        return kernel_with_factor<Table, kind, Style::macro>(variant.unroll);
      case Style::function:
        return kernel_with_factor<Table, kind, Style::function>(variant.unroll);
      case Style::rolled:
        return Table::template at<kind, Style::rolled, 1>();
      case Style::compiler:
        return Table::template at<kind, Style::compiler, 1>();
      case Style::back_to_front:
        return Table::template at<kind, Style::back_to_front, 1>();
      default:
        return kernel_with_factor<Table, kind, Style::templated>(variant.unroll);
    }
  } else {
    return Table::template at<kind, tuned_variant.style, tuned_variant.unroll>();
  }
}

/// For a choice whose kind lies from `first` to `last`, so that the kinds can be compiled in several files.
template <class Table, Kind first = Kind::unlit, Kind last = Kind::average>
auto kernel_for(const KernelChoice& choice) {
  if constexpr (first != last) {
    constexpr Kind next = static_cast<Kind>(static_cast<int>(first) + 1);
    if (choice.kind != first) return kernel_for<Table, next, last>(choice);
  }
  return kernel_of_kind<Table, first>(choice.variant);
}

}  // namespace volrender
