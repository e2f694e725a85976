#pragma once

#include <cstdint>
#include <optional>

namespace volrender {

/// Remembers what something was built from, so that it is rebuilt only when that changes.
template <class Key>
class Memo {
 public:
  /// If `build` throws, the next call builds again.
  template <class Build>
  void refresh(const Key& key, const Build& build) {
    if (key_ == key) return;
    key_.reset();
    ++version_;
    build();
    key_ = key;
  }

  void forget() { key_.reset(); }

  /// Changes with each build, so that it can be part of another key.
  std::uint64_t version() const { return version_; }

 private:
  std::optional<Key> key_;
  std::uint64_t version_ = 0;
};

}  // namespace volrender
