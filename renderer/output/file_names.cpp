#include "renderer/output/file_names.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "renderer/scene/text_file.hpp"

namespace volrender {

namespace fs = std::filesystem;

std::optional<FileFormat> format_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".png") return FileFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return FileFormat::jpeg;
  if (extension == ".hdr") return FileFormat::hdr;
  if (extension == ".npy") return FileFormat::npy;
  if (extension == ".mp4") return FileFormat::mp4;
  return std::nullopt;
}

fs::path unused_path(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  }
  return path;
}

std::string plain_name(const fs::path& input) {
  fs::path path = fs::absolute(input.empty() ? "volume" : input).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return path.has_filename() ? path.filename() : "volume";
  if (extension_of(path) == ".gz") path = path.stem();
  return extension_of(path.stem()) == ".ome" ? path.stem().stem() : path.stem();
}

fs::path numbered_path(const fs::path& pattern, int number) {
  std::string name = pattern.stem();
  const auto span_end = [&name](const char* characters, std::size_t from) {
    return std::min(name.find_first_not_of(characters, from), name.size());
  };
  const std::size_t hashes = name.find("##");
  const std::size_t percent = name.rfind('%');
  const std::size_t letter = percent == std::string::npos ? 0 : span_end("0123456789", percent + 1);
  if (hashes != std::string::npos) {
    const std::size_t digits = span_end("#", hashes) - hashes;
    name.replace(hashes, digits, fmt::format("{:0{}}", number, digits));
  } else if (letter > 0 && letter - percent <= 3 && name[letter] == 'd') {
    const int digits = std::max(1, std::stoi("0" + name.substr(percent + 1, letter - percent - 1)));
    name.replace(percent, letter + 1 - percent, fmt::format("{:0{}}", number, digits));
  } else {
    name += fmt::format("_{:04}", number);
  }
  return pattern.parent_path() / (name + pattern.extension().string());
}

std::string movie_files(const fs::path& pattern, int length) {
  if (format_of(pattern) == FileFormat::mp4) return pattern;
  return fmt::format("{} to {}", numbered_path(pattern, 0).string(),
                     numbered_path(pattern, length - 1).string());
}

fs::path user_folder(const char* variable, const char* in_home) {
  const char* chosen = std::getenv(variable);
  const char* home = std::getenv("HOME");
  if (chosen != nullptr && *chosen == '/') return fs::path(chosen) / "volrender";
  return home != nullptr && *home == '/' ? fs::path(home) / in_home / "volrender" : fs::path();
}

}  // namespace volrender
