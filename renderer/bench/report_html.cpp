#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "renderer/bench/report.hpp"

namespace volrender {
namespace {

// Okabe and Ito's colours, which colour-blind readers can tell apart.
constexpr std::array colors{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                            "#e69f00", "#56b4e9", "#000000", "#999999"};
constexpr double chart_width = 760.0;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (std::string_view("&<>\"").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += fmt::format("&#{};", int{letter});
    }
  }
  return html;
}

std::string svg(double height, std::string_view title, std::string_view content) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='12'>\n<title>{2}</title>\n"
      "<rect width='{0}' height='{1}' fill='white'/>\n{3}</svg>\n",
      chart_width, height, escaped(title), content);
}

std::string label(const glm::dvec2& at, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", at.x, at.y + 4.0, anchor,
                     escaped(text));
}

std::string line(const glm::dvec2& from, const glm::dvec2& to, std::string_view color, double width = 1.0) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}' stroke-width='{}'/>\n", from.x,
                     from.y, to.x, to.y, color, width);
}

double mean_of(const Row& row) { return std::get<double>(value_at(row, "mean_ms")); }
double interval_of(const Row& row) { return std::get<double>(value_at(row, "interval_ms")); }

/// Bars over this many times the median are cut short, so that the others can be compared.
constexpr double longest_bar = 2.5;

std::string bar_chart(const Table& table) {
  constexpr double left = 190.0, length = 420.0, pitch = 20.0;
  std::vector<double> means(table.rows.size());
  std::ranges::transform(table.rows, means.begin(), mean_of);
  std::ranges::sort(means);
  const double longest = std::min(means.back(), longest_bar * means[means.size() / 2]);
  const auto x_of = [&](double ms) { return left + length * std::clamp(ms / longest, 0.0, 1.05); };

  std::string content;
  double y = pitch;
  for (const Row& row : table.rows) {
    const double mean = mean_of(row), interval = interval_of(row), end = x_of(mean + interval);
    const std::string verdict = text_of(value_at(row, "standing"));
    const bool leads = verdict == "fastest" || verdict == "tie";
    content += label({left - 8.0, y}, "end", text_of(value_at(row, "label")));
    content += line({left, y}, {x_of(mean), y}, leads ? colors[0] : "#b4bcc4", 14.0);
    content += line({x_of(mean - interval), y}, {end, y}, "black");
    if (mean > longest) content += line({end - 30.0, y + 8.0}, {end - 22.0, y - 8.0}, "white", 4.0);
    content += label({end + 6.0, y}, "start", text_of(mean) + " ms");
    y += pitch;
  }
  content += label({left, y + 4.0}, "start", "Mean and 95% interval. Blue: the fastest and its ties.");
  return svg(y + pitch, table.title, content);
}

std::vector<std::string> distinct(const Table& table, std::string_view key) {
  std::vector<std::string> texts;
  for (const Row& row : table.rows) {
    const std::string text = text_of(value_at(row, key));
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
  }
  return texts;
}

/// Time is on a logarithmic axis, so equal ratios look equal.
std::string line_chart(const Table& table) {
  constexpr double left = 70.0, right = 580.0, top = 30.0, bottom = 290.0;
  constexpr int ticks = 5;
  const auto [least, most] = std::ranges::minmax(table.rows, {}, mean_of);
  const double low = mean_of(least) / 1.1, high = mean_of(most) * 1.1;
  const auto y_of = [&](double ms) {
    return std::lerp(bottom, top, std::log(std::clamp(ms, low, high) / low) / std::log(high / low));
  };
  const std::vector<std::string> places = distinct(table, "at");
  const auto x_of = [&](const std::string& place) {
    const auto index = static_cast<double>(std::ranges::find(places, place) - places.begin());
    return std::lerp(left, right, (index + 0.5) / static_cast<double>(places.size()));
  };

  std::string content =
      label({left, top - 18.0}, "start", "Mean ms and 95% interval, on a logarithmic scale");
  for (int tick = 0; tick <= ticks; ++tick) {
    const double ms = low * std::pow(high / low, static_cast<double>(tick) / ticks);
    content += line({left, y_of(ms)}, {right, y_of(ms)}, "#dddddd");
    content += label({left - 8.0, y_of(ms)}, "end", text_of(ms));
  }
  for (const std::string& place : places) content += label({x_of(place), bottom + 14.0}, "middle", place);

  const std::vector<std::string> names = distinct(table, "label");
  for (std::size_t series = 0; series < names.size(); ++series) {
    const char* color = colors[series % colors.size()];
    std::optional<glm::dvec2> previous;
    for (const Row& row : table.rows) {
      if (text_of(value_at(row, "label")) != names[series]) continue;
      const double mean = mean_of(row), interval = interval_of(row);
      const glm::dvec2 point{x_of(text_of(value_at(row, "at"))), y_of(mean)};
      if (previous) content += line(*previous, point, color, 2.0);
      content += line({point.x, y_of(mean - interval)}, {point.x, y_of(mean + interval)}, color);
      content +=
          fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='3.5' fill='{}'/>\n", point.x, point.y, color);
      previous = point;
    }
    const double y = top + 20.0 * static_cast<double>(series);
    content += line({right + 16.0, y}, {right + 36.0, y}, color, 3.0);
    content += label({right + 42.0, y}, "start", names[series]);
  }
  return svg(bottom + 30.0, table.title, content);
}

std::string grid_html(const Grid& grid) {
  std::string html = "<table>\n";
  for (const std::vector<std::string>& cells : grid.lines) {
    html += "<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      html += fmt::format("<{0}{1}>{2}</{0}>", &cells == &grid.lines.front() ? "th" : "td",
                          grid.is_text[i] ? "" : " class='number'", escaped(cells[i]));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

}  // namespace

std::string to_svg(const Table& table) {
  if (table.chart == Chart::none || table.rows.empty()) return "";
  return table.chart == Chart::bars ? bar_chart(table) : line_chart(table);
}

std::string to_html(const Report& report) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang='en'>
<meta charset='utf-8'>
<meta name='viewport' content='width=device-width'>
<title>{0}</title>
<style>
body {{ font: 15px/1.45 sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }}
table {{ border-collapse: collapse; margin: 1em 0; font-size: 13px; font-variant-numeric: tabular-nums }}
th, td {{ padding: 2px 10px; text-align: left; border-bottom: 1px solid #ddd }}
.number {{ text-align: right }}
svg {{ max-width: 100%; height: auto }}
</style>
<h1>{0}</h1>
<p><strong>{1}</strong></p>
<table>
)",
                                 escaped(report.title), escaped(report.recommendation));
  for (const Entry& fact : shown_facts(report)) {
    html += fmt::format("<tr><th>{}</th><td>{}</td></tr>\n", fact.heading, escaped(text_of(fact.value)));
  }
  html += "</table>\n";
  for (const std::string& note : report.notes) html += fmt::format("<p>{}</p>\n", escaped(note));
  for (const Table& table : report.tables) {
    html += fmt::format("<h2>{}</h2>\n{}", escaped(table.title), to_svg(table));
    for (const Grid& grid : grids_of(table)) html += grid_html(grid);
  }
  return html + "</html>\n";
}

}  // namespace volrender
