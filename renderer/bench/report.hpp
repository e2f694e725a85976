#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <glm/vec2.hpp>

#include "renderer/bench/timing.hpp"

namespace volrender {

/// The first alternative stands for what was not measured.
using Value = std::variant<std::monostate, bool, int, double, std::string, glm::ivec2>;

template <class T>
Value value_of(const std::optional<T>& value) {
  return value ? Value(*value) : Value();
}

struct Entry {
  std::string_view key;      ///< In JSON and CSV
  std::string_view heading;  ///< For people; if empty, they are not shown the entry
  Value value;
};

using Row = std::vector<Entry>;

/// Charts plot `mean_ms` with `interval_ms`.
enum class Chart {
  none,
  bars,   ///< One for each row, named by `label`
  lines,  ///< One for each `label`, over `at`
};

struct Table {
  std::string key;
  std::string title;
  std::vector<Row> rows;  ///< All with the same keys. The first entry names the row.
  Chart chart = Chart::none;
  std::vector<std::string_view> folds;  ///< Keys before which a wide table is cut and continued below
};

/// What was measured, apart from how it is shown.
struct Report {
  std::string title;
  Row facts;
  std::vector<Table> tables;
  std::vector<std::string> notes;
  std::string recommendation;
};

/// Of the JSON form.
inline constexpr int report_version = 1;

void append(Row& row, const Row& more);
const Value& value_at(const Row& row, std::string_view key);

/// The mean and its interval, the median and the 95th percentile.
Row timing_entries(const Timing& timing);

/// "fastest", "tie" where `timing` cannot be told from it, or how much slower it is.
std::string standing(const Timing& timing, const Timing& fastest);

/// The release and the compilers that built it.
Row build_facts();

/// The facts that people are shown.
Row shown_facts(const Report& report);

/// For people: numbers have three or more significant digits.
std::string text_of(const Value& value);

/// A part of a table as people see it: the headings, then the rows.
struct Grid {
  std::vector<std::vector<std::string>> lines;
  std::vector<bool> is_text;  ///< Of each column; the others hold numbers
};

/// One grid for each fold, without the columns in which nothing was measured.
std::vector<Grid> grids_of(const Table& table);

std::string to_text(const Report& report);
/// One line for each row of each table, with the facts on every line.
std::string to_csv(const Report& report);
std::string to_json(const Report& report);
/// A page that needs no other file, script or network.
std::string to_html(const Report& report);
/// The table's chart.
std::string to_svg(const Table& table);

}  // namespace volrender
