#include "renderer/bench/tuning.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/output/atomic_file.hpp"
#include "renderer/output/file_names.hpp"
#include "renderer/scene/names.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr int tuning_version = 1;

/// The choices for each device; none if the file cannot be used.
json read_devices(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return json::object();
  json root = json::parse(std::ifstream(file), nullptr, false);
  const bool usable = root.is_object() && root["version"] == tuning_version && root["devices"].is_object();
  return usable ? root["devices"] : json::object();
}

json json_of(const Tuning::Choice& choice) {
  return {{"variant", name_of(choice.variant.style)},
          {"unroll", choice.variant.unroll},
          {"block", choice.block ? json{choice.block->x, choice.block->y} : json()}};
}

/// Accepts only what tuning could have written.
std::optional<Tuning::Choice> choice_of(const json& entry) {
  for (const Variant& variant : all_variants()) {
    if (!is_tuned(variant.style)) continue;
    if (entry == json_of({variant})) return Tuning::Choice{variant};
    for (const glm::ivec2& block : block_shapes) {
      if (entry == json_of({variant, block})) return Tuning::Choice{variant, block};
    }
  }
  return std::nullopt;
}

}  // namespace

fs::path default_tuning_file() {
  const fs::path folder = user_folder("XDG_CACHE_HOME", ".cache");
  return folder.empty() ? folder : folder / "tuning.json";
}

Tuning::Tuning(const DeviceInfo& device, fs::path file)
    : file_(std::move(file)),
      device_(fmt::format("{}; {}; volrender {}", device.name, device.driver, VOLRENDER_VERSION)) {
  const json entries = read_devices(file_).value(device_, json::object());
  for (const auto& entry : entries.items()) {
    if (const auto choice = choice_of(entry.value())) choices_[entry.key()] = *choice;
  }
}

DrawOptions Tuning::apply(const Scene& scene, DrawOptions options) const {
  if (options.variant.style != Style::automatic || choices_.empty()) return options;
  const auto found = choices_.find(tuning_key(scene));
  if (found == choices_.end()) return options;
  const Choice& choice = found->second;
  if (std::ranges::count(variants_for(scene), choice.variant) == 0) return options;
  options.variant = choice.variant;
  if (!options.block) options.block = choice.block;
  return options;
}

void Tuning::remember(const Scene& scene, const Choice& choice) {
  if (file_.empty())
    throw Error("there is no cache folder to keep the tuning in; set HOME or XDG_CACHE_HOME");
  choices_[tuning_key(scene)] = choice;
  json devices = read_devices(file_);
  if (!devices[device_].is_object()) devices[device_] = json::object();
  devices[device_][tuning_key(scene)] = json_of(choice);
  std::error_code reported_by_the_write;
  fs::create_directories(file_.parent_path(), reported_by_the_write);
  AtomicFile file(file_);
  file.write(json{{"version", tuning_version}, {"devices", devices}}.dump(2) + '\n');
  file.commit();
}

std::string tuning_key(const Scene& scene) {
  std::string kind(name_of(scene.mode));
  if (scene.transfers.size() > 1) kind += fmt::format(", {} channels", scene.transfers.size());
  if (scene.mode == Mode::composite) {
    // Rays that end at a surface waste more of a long batch.
    const auto is_opaque = [](const Transfer& transfer) {
      return std::ranges::any_of(transfer.points, [](const TransferPoint& p) { return p.opacity >= 0.5; });
    };
    kind += std::ranges::any_of(scene.transfers, is_opaque) ? ", opaque" : ", translucent";
  }
  if (scene.lighting != Lighting::stars) return fmt::format("{}, lighting {}", kind, name_of(scene.lighting));
  return fmt::format("{}, {} star{}", kind, scene.stars.size(), scene.stars.size() == 1 ? "" : "s");
}

}  // namespace volrender
