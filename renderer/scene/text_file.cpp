#include "renderer/scene/text_file.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return extension;
}

std::string read_text_file(const std::filesystem::path& path) {
  const auto fail = [&](const std::string& cause) {
    return Error(fmt::format("{}: {}", path.string(), cause));
  };
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw fail(error.message() + "; check the path");
  if (size > 16 << 20) throw fail("it is over 16 MiB, the limit for scenes and presets");
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
    throw fail(std::strerror(errno));
  if (text.find('\0') != std::string::npos)
    throw fail("it is not UTF-8 text; if it is UTF-16, save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace volrender
