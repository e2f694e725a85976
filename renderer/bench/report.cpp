#include "renderer/bench/report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace volrender {
namespace {

std::string number_text(double number) {
  const double magnitude = number == 0.0 ? 2.0 : std::floor(std::log10(std::abs(number)));
  return fmt::format("{:.{}f}", number, static_cast<int>(std::clamp(2.0 - magnitude, 0.0, 5.0)));
}

bool is_missing(const Value& value) { return std::holds_alternative<std::monostate>(value); }

void add_column(Grid& grid, const Table& table, std::size_t column) {
  grid.lines.resize(table.rows.size() + 1);
  grid.lines[0].emplace_back(table.rows[0][column].heading);
  bool is_text = false;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const Value& value = table.rows[row][column].value;
    grid.lines[row + 1].push_back(text_of(value));
    is_text = is_text || std::holds_alternative<std::string>(value);
  }
  grid.is_text.push_back(is_text);
}

std::string grid_text(const Grid& grid) {
  std::vector<std::size_t> widths(grid.is_text.size());
  for (const auto& line : grid.lines) {
    for (std::size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], line[i].size());
  }
  std::string text;
  for (const auto& line : grid.lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += grid.is_text[i] ? fmt::format("{:<{}}  ", line[i], widths[i])
                              : fmt::format("{:>{}}  ", line[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string wrapped(std::string text) {
  constexpr std::size_t width = 100;
  for (std::size_t start = 0; text.size() - start > width;) {
    const std::size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    text[space] = '\n';
    start = space + 1;
  }
  return text + '\n';
}

std::string csv_field(const Value& value) {
  if (is_missing(value)) return "";
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.6g}", *number);
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return text_of(value);
  // A spreadsheet would take these for the start of a formula.
  std::string field = text->find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char letter : *text) field.append(letter == '"' ? 2 : 1, letter);
  return field.find_first_of(",\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

}  // namespace

void append(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

const Value& value_at(const Row& row, std::string_view key) {
  static const Value missing;
  const auto entry = std::ranges::find(row, key, &Entry::key);
  return entry == row.end() ? missing : entry->value;
}

Row timing_entries(const Timing& timing) {
  return {{"mean_ms", "mean ms", timing.mean_ms},
          {"interval_ms", "+-95%", timing.interval_ms},
          {"median_ms", "median", timing.median_ms},
          {"p95_ms", "p95", timing.p95_ms},
          {"rounds", "", timing.rounds}};
}

std::string standing(const Timing& timing, const Timing& fastest) {
  if (timing.mean_ms == fastest.mean_ms || is_slower(fastest, timing)) return "fastest";
  if (!is_slower(timing, fastest)) return "tie";
  const double ratio = timing.mean_ms / fastest.mean_ms;
  return ratio < 2.0 ? fmt::format("{:.0f}% slower", 100.0 * (ratio - 1.0))
                     : fmt::format("{:.1f}x as long", ratio);
}

Row build_facts() {
  return {{"release", "Release", VOLRENDER_VERSION}, {"compiler", "Compiler", VOLRENDER_COMPILERS}};
}

Row shown_facts(const Report& report) {
  Row facts = report.facts;
  std::erase_if(facts, [](const Entry& fact) { return fact.heading.empty() || is_missing(fact.value); });
  return facts;
}

std::string text_of(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  if (const auto* count = std::get_if<int>(&value)) return std::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return number_text(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* size = std::get_if<glm::ivec2>(&value)) return fmt::format("{}x{}", size->x, size->y);
  return "-";
}

std::vector<Grid> grids_of(const Table& table) {
  std::vector<Grid> grids;
  bool folded = true;
  for (std::size_t column = 1; !table.rows.empty() && column < table.rows[0].size(); ++column) {
    const Entry& entry = table.rows[0][column];
    folded = folded || std::ranges::count(table.folds, entry.key) > 0;
    const auto lacks_it = [&](const Row& row) { return is_missing(row[column].value); };
    if (entry.heading.empty() || std::ranges::all_of(table.rows, lacks_it)) continue;
    if (folded) add_column(grids.emplace_back(), table, 0);
    folded = false;
    add_column(grids.back(), table, column);
  }
  return grids;
}

std::string to_text(const Report& report) {
  std::string text;
  for (const Entry& fact : shown_facts(report)) {
    text += fmt::format("{:<16}{}\n", fact.heading, text_of(fact.value));
  }
  for (const Table& table : report.tables) {
    text += '\n' + table.title + '\n';
    for (const Grid& grid : grids_of(table)) text += '\n' + grid_text(grid);
  }
  if (!report.notes.empty()) text += '\n';
  for (const std::string& note : report.notes) text += wrapped(note);
  if (!report.recommendation.empty()) text += '\n' + wrapped(report.recommendation);
  return text;
}

std::string to_csv(const Report& report) {
  std::vector<Row> rows;
  for (const Table& table : report.tables) {
    for (const Row& row : table.rows) append(rows.emplace_back(Row{{"table", "", table.key}}), row);
  }
  for (Row& row : rows) append(row, report.facts);

  std::vector<std::string_view> keys;
  for (const Row& row : rows) {
    for (const Entry& entry : row) {
      if (std::ranges::count(keys, entry.key) == 0) keys.push_back(entry.key);
    }
  }
  std::string text = fmt::format("{}\n", fmt::join(keys, ","));
  for (const Row& row : rows) {
    for (const std::string_view key : keys) text += csv_field(value_at(row, key)) + ',';
    text.back() = '\n';
  }
  return text;
}

}  // namespace volrender
