#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace volrender {

enum class FileFormat { png, jpeg, hdr, npy, mp4 };

/// By the extension, in either case.
std::optional<FileFormat> format_of(const std::filesystem::path& path);

/// `wanted` if nothing has that name, else the first free one of "name-2.png", "name-3.png" and so on.
std::filesystem::path unused_path(const std::filesystem::path& wanted);

/// "head" for "scans/head.nii.gz" or "scans/head/": what to call the files made from an input.
std::string plain_name(const std::filesystem::path& input);

/// Puts the number where the name has "####" or "%04d", or else makes "name_0012.png" of "name.png".
std::filesystem::path numbered_path(const std::filesystem::path& pattern, int number);

/// "turn.mp4", or "turn_0000.png to turn_0089.png", for messages.
std::string movie_files(const std::filesystem::path& pattern, int length);

/// The program's folder in the one that `variable`, such as XDG_CACHE_HOME, names, or else in `in_home`, such
/// as ".cache". Empty if the user has neither.
std::filesystem::path user_folder(const char* variable, const char* in_home);

}  // namespace volrender
