#pragma once

#include <string>

#include "renderer/volume/error.hpp"

namespace volrender::test {

/// The text of the Error that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace volrender::test
