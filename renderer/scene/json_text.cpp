#include "renderer/scene/json_text.hpp"

#include <set>
#include <vector>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {

Json parse_json(const std::string& text, const std::filesystem::path& source) {
  constexpr int deepest = 16;
  constexpr std::size_t most_keys = 256;
  const auto fail = [&](const std::string& cause) {
    return Error(fmt::format("{}: {}", source.string(), cause));
  };
  std::vector<std::set<std::string>> open_objects;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > deepest) throw fail(fmt::format("it is nested more than {} levels deep", deepest));
    if (event == Json::parse_event_t::object_start) open_objects.emplace_back();
    if (event == Json::parse_event_t::object_end) open_objects.pop_back();
    if (event == Json::parse_event_t::key) {
      if (!open_objects.back().insert(parsed.get<std::string>()).second) {
        throw fail(fmt::format("the key {} is given twice; remove one", parsed.dump()));
      }
      if (open_objects.back().size() > most_keys)
        throw fail(fmt::format("an object has over {} keys", most_keys));
    }
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw fail(fmt::format("it is not valid JSON: {}", what.substr(what.find("] ") + 2, 240)));
  }
}

std::string format_json(const Json& json, int indent) {
  if (!json.is_structured() || json.empty()) return json.dump();
  const bool flat = json.is_array() && json.front().is_primitive();
  std::string text;
  for (auto item = json.begin(); item != json.end(); ++item) {
    if (!text.empty()) text += flat ? ", " : ",";
    if (!flat) text += "\n" + std::string(indent + 2, ' ');
    if (json.is_object()) text += Json(item.key()).dump() + ": ";
    text += format_json(*item, indent + 2);
  }
  if (!flat) text += "\n" + std::string(indent, ' ');
  return json.is_object() ? "{" + text + "}" : "[" + text + "]";
}

}  // namespace volrender
