#pragma once

// Options' values from their text, in any locale. Each throws a UsageError that says what the value must be.

#include <string_view>
#include <vector>

#include <glm/vec4.hpp>

#include "renderer/volume/error.hpp"

namespace volrender {

/// The command line is wrong, whatever the files hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// Separated by commas or by x, as in "1920x1080". With a `count` of 0, any number of them.
std::vector<double> parse_numbers(std::string_view text, std::size_t count, double low, double high);
std::vector<int> parse_whole_numbers(std::string_view text, std::size_t count, int low, int high);

/// Such as "512M" or "1.5GiB". Each prefix is 1024 times the one before.
std::size_t parse_bytes(std::string_view text);

/// A name, "#rrggbb", "#rrggbbaa", or three or four numbers from 0 to 1.
glm::dvec4 parse_color(std::string_view text);

}  // namespace volrender
