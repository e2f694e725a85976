#include "renderer/cli/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

#include <fmt/format.h>

namespace volrender {
namespace {

std::vector<double> parse_list(std::string_view text, std::size_t count, double low, double high,
                               bool whole) {
  std::vector<double> numbers;
  bool valid = true;
  for (std::size_t start = 0; start <= text.size() && valid;) {
    const std::size_t end = std::min(text.find_first_of(",xX", start), text.size());
    start = std::min(text.find_first_not_of(" +", start), end);
    double& number = numbers.emplace_back();
    const std::from_chars_result result = std::from_chars(text.data() + start, text.data() + end, number);
    valid = result.ec == std::errc() && result.ptr == text.data() + end && number >= low && number <= high &&
            (!whole || number == std::floor(number));
    start = end + 1;
  }
  if (valid && (count == 0 || numbers.size() == count)) return numbers;
  const std::string range =
      high < 1e30 ? fmt::format(" from {} to {}", low, high) : (low > 0.0 ? " above 0" : "");
  throw UsageError(fmt::format("must be {}{}number{}{}",
                               count == 1 ? "a " : (count == 0 ? "" : fmt::format("{} ", count)),
                               whole ? "whole " : "", count == 1 ? "" : "s", range));
}

}  // namespace

std::vector<double> parse_numbers(std::string_view text, std::size_t count, double low, double high) {
  return parse_list(text, count, low, high, false);
}

std::vector<int> parse_whole_numbers(std::string_view text, std::size_t count, int low, int high) {
  const std::vector<double> numbers = parse_list(text, count, low, high, true);
  return {numbers.begin(), numbers.end()};
}

std::size_t parse_bytes(std::string_view text) {
  double number = -1.0;
  std::string unit(std::from_chars(text.begin(), text.end(), number).ptr, text.end());
  std::erase(unit, ' ');
  for (char& letter : unit) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  const std::size_t prefix = unit.empty() ? std::string::npos : std::string_view("KMGT").find(unit[0]);
  if (prefix != std::string::npos) {
    number = std::ldexp(number, 10 * static_cast<int>(prefix + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if (!(number >= 0.0 && number <= 1e15) || (!unit.empty() && unit != "B")) {
    throw UsageError("must be a number of bytes, such as 4096, 512M or 8G");
  }
  return static_cast<std::size_t>(number);
}

glm::dvec4 parse_color(std::string_view text) {
  if (text == "transparent") return {0, 0, 0, 0};
  if (text == "black") return {0, 0, 0, 1};
  if (text == "white") return {1, 1, 1, 1};
  if (text == "gray" || text == "grey") return {0.5, 0.5, 0.5, 1};
  unsigned code = 0;
  if (text.starts_with('#') && (text.size() == 7 || text.size() == 9) &&
      std::from_chars(text.begin() + 1, text.end(), code, 16).ptr == text.end()) {
    if (text.size() == 7) code = code << 8 | 255;
    return glm::dvec4(code >> 24, code >> 16 & 255, code >> 8 & 255, code & 255) / 255.0;
  }
  try {
    const std::vector<double> c =
        parse_numbers(text, std::count(text.begin(), text.end(), ',') == 3 ? 4 : 3, 0.0, 1.0);
    return {c[0], c[1], c[2], c.size() == 4 ? c[3] : 1.0};
  } catch (const UsageError&) {
    throw UsageError("must be transparent, black, white, gray, #rrggbb, or R,G,B or R,G,B,A from 0 to 1");
  }
}

}  // namespace volrender
