#include "renderer/io/data_files.hpp"

#include "renderer/io/fail.hpp"
#include "renderer/io/paths.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

/// The names for "pattern first last [step]", or none if the words are not of that form.
std::vector<std::string> numbered_names(const std::vector<std::string_view>& words) {
  if (words.size() < 3) return {};
  const std::string_view pattern = words[0];
  const std::size_t percent = pattern.find('%');
  const std::size_t letter = pattern.find_first_of("diu", percent);
  const auto first = parse_number<int>(words[1]);
  const auto last = parse_number<int>(words[2]);
  const auto step = words.size() > 3 ? parse_number<int>(words[3]) : 1;
  if (letter == std::string_view::npos || !first || !last || !step) return {};

  const std::string_view flags = pattern.substr(percent + 1, letter - percent - 1);
  const auto width =
      flags.empty() ? 1 : parse_number<std::uint8_t>(flags.substr(flags.starts_with('.') ? 1 : 0));
  constexpr long long most_files = 100'000;
  const long long count = *step == 0 ? 0 : (0LL + *last - *first) / *step + 1;
  if (!width || count < 1 || count > most_files) {
    fail("the data file pattern '{}' must be like 's%03d.raw 1 90 1', with at most {} files",
         printable(pattern), most_files);
  }
  std::vector<std::string> names;
  for (long long i = 0; i < count; ++i) {
    names.push_back(fmt::format("{}{:0{}}{}", pattern.substr(0, percent), *first + i * *step, *width,
                                pattern.substr(letter + 1)));
  }
  return names;
}

}  // namespace

std::string read_text_header(const fs::path& path) {
  // Voxels after a header soon have a zero byte, which spares reading on to the limit.
  const File file(path);
  std::string text = file.head(std::size_t{1} << 16);
  return text.find('\0') == std::string::npos ? file.head(most_header_bytes) : text;
}

void set_data_files(Layout& layout, const fs::path& header, std::string_view value, std::string_view rest) {
  const auto words = split(value);
  if (words.empty()) fail("the header has an empty data file name");
  std::vector<std::string> names = numbered_names(words);
  if (words[0] == "LIST") {
    for (const std::string_view line : split(rest, "\r\n")) {
      if (!trimmed(line).empty()) names.emplace_back(trimmed(line));
    }
  } else if (names.empty()) {
    names.emplace_back(value);
  }
  layout.detached = true;
  layout.offset = 0;
  layout.files.clear();
  for (const std::string& name : names) {
    layout.files.push_back(find_ignoring_case(header.parent_path() / name));
    // Searching the folder for each of many missing names would take long.
    if (names.size() > 1) in_file(layout.files.back(), [&] { return File(layout.files.back()).size(); });
  }
}

}  // namespace volrender::io
