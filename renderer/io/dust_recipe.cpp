// A .dust file: a few lines of JSON from which a cloud is generated.

#include <algorithm>

#include <nlohmann/json.hpp>

#include "renderer/io/dust_cloud.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"

namespace volrender::io {
namespace {

using Json = nlohmann::json;

double number_in(const Json& value, std::string_view name, double least, double most) {
  if (!value.is_number() || value < least || value > most)
    fail("{} must be a number from {} to {}", name, least, most);
  return value.get<double>();
}

std::uint32_t whole_number_in(const Json& value, std::string_view name, double least, double most) {
  if (!value.is_number_integer()) fail("{} must be a whole number", name);
  return static_cast<std::uint32_t>(number_in(value, name, least, most));
}

std::vector<Cavity> cavities_of(const Json& rows) {
  constexpr std::size_t most = 64;
  const auto is_row = [](const Json& row) { return row.is_array() && row.size() == 4; };
  if (!rows.is_array() || rows.size() > most || !std::all_of(rows.begin(), rows.end(), is_row)) {
    fail("cavities must be up to {} rows of [x, y, z, radius]", most);
  }
  std::vector<Cavity> cavities;
  for (const Json& row : rows) {
    const auto place = [&](int i) { return number_in(row[i], "a cavity's x, y or z", -10.0, 10.0); };
    cavities.push_back({{place(0), place(1), place(2)},
                        static_cast<float>(number_in(row[3], "a cavity's radius", 0.001, 10.0))});
  }
  return cavities;
}

}  // namespace

Volume read_dust_recipe(const fs::path& path, const Progress& progress) {
  constexpr std::size_t most_bytes = 1 << 16;
  const File file(path);
  if (file.size() > most_bytes) fail("a recipe for dust may have at most {} bytes", most_bytes);
  Json json;
  try {
    json = Json::parse(file.head(most_bytes), nullptr, true, true);
  } catch (const Json::exception& error) {
    fail("it is not valid JSON: {}", error.what());
  }
  if (!json.is_object()) fail("a recipe for dust must be a JSON object");
  if (json.contains("version") && json["version"] != 1)
    fail("this release reads only version 1; update volrender");

  DustRecipe recipe;
  for (const auto& [key, value] : json.items()) {
    if (key == "seed") {
      recipe.seed = whole_number_in(value, key, 0.0, UINT32_MAX);
    } else if (key == "size") {
      recipe.size = static_cast<int>(whole_number_in(value, key, 8.0, 1024.0));
    } else if (key == "contrast") {
      recipe.contrast = static_cast<float>(number_in(value, key, 0.0, 3.0));
    } else if (key == "cavities") {
      recipe.cavities = cavities_of(value);
    } else if (key != "version") {
      fail("unknown key \"{}\"; a recipe has version, seed, size, contrast and cavities", key);
    }
  }
  Volume volume = generate_dust(recipe, progress);
  volume.format = "dust recipe";
  volume.spacing_source = "size";
  return volume;
}

}  // namespace volrender::io
