#pragma once

#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "renderer/volume/error.hpp"

namespace volrender::io {

/// Throws an Error with the cause. load_volume puts the name of the input in front of it.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `action`, and puts the path in front of an Error from it, unless it is empty or already there.
template <class Action>
auto in_file(const std::filesystem::path& path, Action&& action) {
  try {
    return action();
  } catch (const Error& error) {
    if (path.empty() || std::string_view(error.what()).starts_with(path.string() + ": ")) throw;
    fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace volrender::io
