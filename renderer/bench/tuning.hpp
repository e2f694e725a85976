#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "renderer/backend/renderer.hpp"

namespace volrender {

/// The block shapes that tuning and sweeps try.
inline constexpr glm::ivec2 block_shapes[] = {{8, 4},  {8, 8},   {16, 4}, {8, 16},  {16, 8},
                                              {32, 4}, {16, 16}, {32, 8}, {16, 32}, {32, 16}};

/// False for the styles that are there to be compared with, and not to be used.
constexpr bool is_tuned(Style style) { return style != Style::baseline && style != Style::back_to_front; }

/// In the user's cache folder; empty if the user has none.
std::filesystem::path default_tuning_file();

/// The fastest variant and block that --tune found for each kind of scene on one device.
class Tuning {
 public:
  struct Choice {
    Variant variant;
    std::optional<glm::ivec2> block;
  };

  /// Reads the file once. What is missing, damaged, or from another device or release is ignored.
  explicit Tuning(const DeviceInfo& device, std::filesystem::path file = default_tuning_file());

  /// `options` with `auto` replaced by the choice for this kind of scene, if there is one. Cheap enough for
  /// every frame.
  DrawOptions apply(const Scene& scene, DrawOptions options) const;

  /// Writes the choice to the file, beside those for other scenes and devices.
  void remember(const Scene& scene, const Choice& choice);

  const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
  std::string device_;
  std::map<std::string, Choice> choices_;  ///< By kind of scene
};

/// What scenes must share to share a choice, such as "composite, opaque, 8 stars".
std::string tuning_key(const Scene& scene);

}  // namespace volrender
