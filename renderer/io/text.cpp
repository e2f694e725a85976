#include "renderer/io/text.hpp"

#include <algorithm>
#include <cmath>

#include "renderer/io/fail.hpp"

namespace volrender::io {
namespace {

/// A key that sorts alphabetically as natural_less does: each run of digits is padded to one length.
std::string natural_key(const std::string& name) {
  constexpr std::size_t padded_digits = 24;
  std::string key;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (digits > 0) key.append(padded_digits - std::min(digits, padded_digits), '0');
    key.append(name, i, std::max<std::size_t>(digits, 1));
    i += std::max<std::size_t>(digits, 1);
  }
  return lower_case(key);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return result;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    words.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return words;
}

bool is_one_of(std::string_view word, std::string_view list) {
  return std::ranges::count(split(list), word) > 0;
}

std::string_view take_line(std::string_view& text) {
  const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
  return line;
}

void skip_byte_order_mark(std::string_view& text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
}

std::string printable(std::string_view text, std::size_t most) {
  std::string result(text.substr(0, most));
  std::ranges::replace_if(
      result, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return text.size() > most ? result + "..." : result;
}

bool natural_less(const std::string& a, const std::string& b) {
  const int order = natural_key(a).compare(natural_key(b));
  return order != 0 ? order < 0 : a < b;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view field) {
  std::vector<double> numbers;
  for (const std::string_view word : split(text)) {
    numbers.push_back(parse_number<double>(word).value_or(NAN));
    if (!std::isfinite(numbers.back())) {
      fail("{} holds '{}', which is not a number such as 1.5", field, printable(word));
    }
  }
  if (numbers.size() != count) fail("{} has {} numbers but needs {}", field, numbers.size(), count);
  return numbers;
}

long long parse_integer(std::string_view text, std::string_view field) {
  const auto number = parse_number<long long>(trimmed(text));
  if (!number) fail("{} holds '{}', which is not a whole number of up to 18 digits", field, printable(text));
  return *number;
}

}  // namespace volrender::io
