#include "renderer/io/paths.hpp"

#include <algorithm>

#include "renderer/io/fail.hpp"
#include "renderer/io/text.hpp"

namespace volrender::io {
namespace {

fs::path without_gz(const fs::path& path) {
  return is_named_gz(path) ? fs::path(path).replace_extension() : path;
}

}  // namespace

bool is_named_gz(const fs::path& path) { return lower_case(path.extension().string()) == ".gz"; }

std::string extension_of(const fs::path& path) { return lower_case(without_gz(path).extension().string()); }

fs::path with_extension(const fs::path& path, const std::string& extension) {
  return without_gz(path).replace_extension(extension);
}

fs::path find_ignoring_case(const fs::path& path) {
  std::error_code error;
  if (fs::exists(path, error)) return path;
  std::string slashed = path.string();
  std::ranges::replace(slashed, '\\', '/');
  const fs::path folder = fs::path(slashed).parent_path();
  const std::string wanted = lower_case(fs::path(slashed).filename().string());
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, error)) {
    if (lower_case(entry.path().filename().string()) == wanted) return folder / entry.path().filename();
  }
  return path;
}

fs::path file_of_pair(const fs::path& path, const std::string& extension) {
  if (extension_of(path) == extension) return path;
  const fs::path plain = find_ignoring_case(with_extension(path, extension));
  const fs::path gzipped = find_ignoring_case(with_extension(path, extension + ".gz"));
  return fs::exists(gzipped) && (is_named_gz(path) || !fs::exists(plain)) ? gzipped : plain;
}

std::vector<fs::path> list_files(const fs::path& folder, int depth) {
  constexpr std::size_t most_entries = 200'000;
  std::vector<std::string> names;
  std::size_t entries = 0;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder.empty() ? "." : folder,
                                         fs::directory_options::skip_permission_denied, error);
  if (error) fail("cannot list the folder: {}", error.message());
  for (; entry != fs::end(entry); entry.increment(error)) {
    if (++entries > most_entries) fail("the folder has over {} entries; name a smaller one", most_entries);
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= depth) entry.disable_recursion_pending();
    if (!hidden && entry->is_regular_file(error)) names.push_back(entry->path().string());
  }
  std::ranges::sort(names, natural_less);
  return {names.begin(), names.end()};
}

}  // namespace volrender::io
