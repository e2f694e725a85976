#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "renderer/bench/report.hpp"
#include "renderer/bench/saved_run.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

using Json = nlohmann::ordered_json;

struct JsonOf {
  Json operator()(std::monostate /*missing*/) const { return nullptr; }
  Json operator()(const glm::ivec2& size) const { return {size.x, size.y}; }
  Json operator()(const auto& value) const { return value; }
};

Json object_of(const Row& row) {
  Json object = Json::object();
  for (const Entry& entry : row) object[std::string(entry.key)] = std::visit(JsonOf{}, entry.value);
  return object;
}

}  // namespace

std::string to_json(const Report& report) {
  Json json = {{"version", report_version}};
  json.update(object_of(report.facts));
  for (const Table& table : report.tables) {
    Json& rows = json[table.key] = Json::array();
    for (const Row& row : table.rows) rows.push_back(object_of(row));
  }
  json["notes"] = report.notes;
  json["recommendation"] = report.recommendation;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

SavedRun read_saved_run(const std::filesystem::path& file) {
  const auto refusal = [&](std::string_view cause) {
    return Error(fmt::format("{}: {}; save a run with --bench --json > FILE.json", file.string(), cause));
  };
  std::ifstream stream(file);
  if (!stream || std::filesystem::is_directory(file)) throw refusal("cannot read this file");
  try {
    const Json json = Json::parse(stream);
    if (json.value("version", 1) > report_version) throw refusal("a later release wrote this");
    SavedRun run{.file = file,
                 .backend = json.at("backend"),
                 .device = json.at("device"),
                 .scene = json.value("scene", ""),
                 .size = {json.at("size").at(0).get<int>(), json.at("size").at(1).get<int>()},
                 .frames = json.at("frames")};
    if (run.size.x < 1 || run.size.y < 1) throw refusal("its size is not positive");
    for (const Json& result : json.at("results")) {
      const Timing timing{.mean_ms = result.at("mean_ms"), .interval_ms = result.value("interval_ms", 0.0)};
      if (timing.mean_ms <= 0.0) throw refusal("a mean_ms is not positive");
      run.results.push_back({result.at("variant"), result.at("unroll"), timing});
    }
    return run;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw refusal(fmt::format("not a saved benchmark ({})", what.substr(what.find("] ") + 2)));
  }
}

}  // namespace volrender
