#include "renderer/io/text_values.hpp"

#include <cmath>
#include <limits>

#include "renderer/io/fail.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

bool is_separator(char c) { return static_cast<unsigned char>(c) <= ' ' || c == ','; }

/// Writers also give "3.0" for an integer, and a float too small for its type.
template <class T>
std::optional<T> parse_value(std::string_view word) {
  if (const auto value = parse_number<T>(word)) return value;
  const auto real = parse_number<double>(word);
  if (!real || !(std::abs(*real) < 0x1p53)) return std::nullopt;
  if (std::is_floating_point_v<T>) return static_cast<T>(*real);
  const bool fits = *real >= static_cast<double>(std::numeric_limits<T>::lowest()) &&
                    *real <= static_cast<double>(std::numeric_limits<T>::max());
  return fits && *real == std::floor(*real) ? std::optional(static_cast<T>(*real)) : std::nullopt;
}

}  // namespace

std::string_view TextValues::next_word() {
  constexpr std::size_t refill_bytes = std::size_t{1} << 16;
  for (;;) {
    while (position_ < buffer_.size() && is_separator(buffer_[position_])) ++position_;
    std::size_t end = position_;
    while (end < buffer_.size() && !is_separator(buffer_[end])) ++end;
    if (end == buffer_.size() && end - position_ < refill_bytes) {
      end -= position_;
      buffer_.erase(0, std::exchange(position_, 0));
      buffer_.resize(end + refill_bytes);
      buffer_.resize(end + stream_.read(reinterpret_cast<std::byte*>(&buffer_[end]), refill_bytes));
      if (buffer_.size() > end) continue;
    }
    const std::size_t start = std::exchange(position_, end);
    return std::string_view(buffer_).substr(start, end - start);
  }
}

void TextValues::read(VoxelType type, std::byte* destination, std::size_t count) {
  with_voxel_type(type, [&]<class T>(T) {
    for (std::size_t i = 0; i < count; ++i, ++words_) {
      const std::string_view word = next_word();
      if (word.empty()) fail("the text is cut short after {} numbers; get a fresh copy of the file", words_);
      const auto value = parse_value<T>(word);
      if (!value) fail("value {}, '{}', is not a {} number", words_ + 1, printable(word), name_of(type));
      reinterpret_cast<T*>(destination)[i] = *value;
    }
  });
}

}  // namespace volrender::io
