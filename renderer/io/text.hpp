#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace volrender::io {

inline constexpr std::string_view white_space{" \t\r\n\v\f\0", 7};

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// The non-empty runs between separators.
std::vector<std::string_view> split(std::string_view text, std::string_view separators = white_space);

/// Whether `word` is one of the words in `list`, which has spaces between them.
bool is_one_of(std::string_view word, std::string_view list);

/// Removes the first line from `text` and returns it without its line break.
std::string_view take_line(std::string_view& text);

/// Removes a UTF-8 byte-order mark, if `text` starts with one.
void skip_byte_order_mark(std::string_view& text);

/// Text from a file, made fit for a message: short, and without control characters.
std::string printable(std::string_view text, std::size_t most = 60);

/// Orders runs of digits by their value, so that "s2" comes before "s10".
bool natural_less(const std::string& a, const std::string& b);

/// The number that all of `text` spells, in any locale.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Exactly `count` finite numbers, or else an Error that names `field`.
std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view field);

/// A whole number, or else an Error that names `field`.
long long parse_integer(std::string_view text, std::string_view field);

}  // namespace volrender::io
