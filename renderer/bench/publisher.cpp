#include "renderer/bench/publisher.hpp"

#include <ostream>

#include "renderer/volume/error.hpp"

namespace volrender {

Publisher::Publisher(bool json, bool csv, const std::filesystem::path& page)
    : format_(json  ? to_json
              : csv ? to_csv
                    : to_text) {
  if (page.empty()) return;
  if (page.extension() != ".html" && page.extension() != ".htm") {
    throw Error(page.string() + ": a report is a web page; name it FILE.html, or use --json or --csv");
  }
  page_.emplace(page);
}

void Publisher::publish(const Report& report, std::ostream& out) {
  out << format_(report);
  if (!page_) return;
  page_->write(to_html(report));
  page_->commit();
}

}  // namespace volrender
