#pragma once

#include <stdexcept>

namespace volrender {

/// A failure that the user can act on. Its text is one line that names the cause and, where there is one,
/// the fix.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace volrender
