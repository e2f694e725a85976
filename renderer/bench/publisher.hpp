#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>

#include "renderer/bench/report.hpp"
#include "renderer/output/atomic_file.hpp"

namespace volrender {

/// Puts a report where the user asked for it.
class Publisher {
 public:
  /// Throws an Error at once if `page`, which may be empty, cannot be written, so that no run is lost.
  Publisher(bool json, bool csv, const std::filesystem::path& page);

  void publish(const Report& report, std::ostream& out);

 private:
  std::string (*format_)(const Report&);
  std::optional<AtomicFile> page_;
};

}  // namespace volrender
