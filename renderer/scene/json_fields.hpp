#pragma once

// Reads and writes any struct that lists its keys once, in a function `describe(fields, value)`.

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glm/fwd.hpp>

#include "renderer/scene/json_text.hpp"
#include "renderer/scene/names.hpp"
#include "renderer/scene/transfer.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

/// The numbers that a key may hold.
struct Limits {
  double low = -std::numeric_limits<double>::max();
  double high = std::numeric_limits<double>::max();
  const char* wording = nullptr;  ///< Null for "from low to high"
};

/// One JSON object, being either read into a struct or written from one. Errors name the key by its path.
class Fields {
 public:
  /// For writing.
  Fields() = default;
  Fields(const Json& source, std::string path) : source_(&source), path_(std::move(path)) {
    if (!source.is_object()) refuse(source, path_, "an object in { }");
  }

  bool reading() const { return source_ != nullptr; }
  bool has(const char* key) const { return reading() && source_->contains(key); }
  const Json& written() const { return written_; }

  template <class T>
  void operator()(const char* key, T& value, const Limits& limits = {}) {
    known_.emplace_back(key);
    if (has(key)) read((*source_)[key], path_of(key), value, limits);
    if (reading()) return;
    if (Json json = write(value); !json.is_null()) written_[key] = std::move(json);
  }

  /// The same for a list that is given bare when it has one item.
  template <class T>
  void one_or_many(const char* key, std::vector<T>& values) {
    if (reading() ? has(key) && !(*source_)[key].is_array() : values.size() == 1) {
      if (reading()) values.assign(1, T{});
      return (*this)(key, values.front());
    }
    (*this)(key, values);
  }

  void check(bool holds, const char* key, const std::string& fault) const {
    if (reading() && !holds) throw Error(fmt::format("{} {}", path_of(key), fault));
  }

  /// Refuses unknown keys. Call it before checking for missing ones, which may only be misspelt.
  void finish() const {
    if (!reading()) return;
    for (auto item = source_->begin(); item != source_->end(); ++item) {
      if (std::find(known_.begin(), known_.end(), item.key()) != known_.end()) continue;
      throw Error(fmt::format("unknown key {}; use one of {}", Json(path_of(item.key())).dump(),
                              fmt::join(known_, ", ")));
    }
  }

 private:
  std::string path_of(const std::string& key) const { return path_.empty() ? key : path_ + "." + key; }

  [[noreturn]] static void refuse(const Json& json, const std::string& path, const std::string& wanted) {
    throw Error(fmt::format("{} must be {}, not {:.60}", path.empty() ? "a scene" : path, wanted,
                            json.dump(-1, ' ', true)));
  }

  static double read_number(const Json& json, const std::string& path, const Limits& limits, bool whole) {
    if (!json.is_number()) refuse(json, path, "a number");
    const auto number = json.get<double>();
    if (whole && number != std::floor(number)) refuse(json, path, "a whole number");
    if (number < limits.low || number > limits.high) {
      refuse(
          json, path,
          limits.wording != nullptr ? limits.wording : fmt::format("from {} to {}", limits.low, limits.high));
    }
    return number;
  }

  template <class T>
  static void read(const Json& json, const std::string& path, T& value, const Limits& limits) {
    if constexpr (std::is_same_v<T, bool>) {
      if (!json.is_boolean()) refuse(json, path, "true or false");
      value = json.get<bool>();
    } else if constexpr (std::is_arithmetic_v<T>) {
      value = static_cast<T>(read_number(json, path, limits, std::is_integral_v<T>));
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (!json.is_string()) refuse(json, path, "text in quotes");
      value = json.get<std::string>();
    } else if constexpr (std::is_same_v<T, VoxelType>) {
      const auto type = json.is_string() ? parse_voxel_type(json.get<std::string>()) : std::nullopt;
      if (!type) refuse(json, path, "a type such as uint8, int16 or float32");
      value = *type;
    } else if constexpr (std::is_enum_v<T>) {
      const auto named = json.is_string() ? enum_named<T>(json.get<std::string>()) : std::nullopt;
      if (!named) refuse(json, path, fmt::format("one of {}", fmt::join(enum_names<T>, ", ")));
      value = *named;
    } else {
      Fields fields(json, path);
      describe(fields, value);
      fields.finish();
    }
  }

  template <glm::length_t Length, class T>
  static void read(const Json& json, const std::string& path, glm::vec<Length, T>& value,
                   const Limits& limits) {
    if (!json.is_array() || json.size() != Length)
      refuse(json, path, fmt::format("a list of {} numbers", Length));
    for (int i = 0; i < Length; ++i) read(json[i], fmt::format("{}[{}]", path, i), value[i], limits);
  }

  static void read(const Json& json, const std::string& path, TransferPoint& point,
                   const Limits& /*limits*/) {
    if (!json.is_array() || json.size() != 5) refuse(json, path, "[value, r, g, b, opacity]");
    read(json[0], path + " (value)", point.value, {-largest_transfer_value, largest_transfer_value});
    for (int i = 0; i < 3; ++i) read(json[i + 1], path + " (colour)", point.color[i], {0, 1});
    read(json[4], path + " (opacity)", point.opacity, {0, 1});
  }

  template <class T>
  static void read(const Json& json, const std::string& path, std::optional<T>& value, const Limits& limits) {
    if (json.is_null()) return value.reset();
    if (!value) value.emplace();
    read(json, path, *value, limits);
  }

  template <class T>
  static void read(const Json& json, const std::string& path, std::vector<T>& values, const Limits& limits) {
    if (!json.is_array()) refuse(json, path, "a list in [ ]");
    values.assign(json.size(), T{});
    for (std::size_t i = 0; i < values.size(); ++i)
      read(json[i], fmt::format("{}[{}]", path, i), values[i], limits);
  }

  template <class T>
  static Json write(T& value) {
    if constexpr (std::is_enum_v<T>) {
      return std::string(name_of(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      return value;
    } else {
      Fields fields;
      describe(fields, value);
      return fields.written_;
    }
  }

  template <glm::length_t Length, class T>
  static Json write(glm::vec<Length, T>& value) {
    Json list = Json::array();
    for (int i = 0; i < Length; ++i) list.push_back(value[i]);
    return list;
  }

  static Json write(TransferPoint& point) {
    return Json::array({point.value, point.color.r, point.color.g, point.color.b, point.opacity});
  }

  template <class T>
  static Json write(std::optional<T>& value) {
    return value ? write(*value) : Json();
  }

  template <class T>
  static Json write(std::vector<T>& values) {
    Json list = Json::array();
    for (T& value : values) list.push_back(write(value));
    return list;
  }

  const Json* source_ = nullptr;
  std::string path_;
  std::vector<std::string_view> known_;
  Json written_;
};

}  // namespace volrender
