#include "renderer/scene/import.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include <fmt/format.h>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/json_text.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/scene/transfer.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;
using std::numbers::pi;

/// Linear sRGB to XYZ over the white point's XYZ.
glm::dmat3 rgb_to_xyz() {
  return glm::transpose(glm::dmat3(glm::dvec3(0.4124, 0.3576, 0.1805) / 0.9505,
                                   glm::dvec3(0.2126, 0.7152, 0.0722),
                                   glm::dvec3(0.0193, 0.1192, 0.9505) / 1.089));
}

constexpr double lab_knee = 6.0 / 29.0;

glm::dvec3 to_lab(const glm::dvec3& rgb) {
  glm::dvec3 f = rgb_to_xyz() * glm::convertSRGBToLinear(rgb);
  for (int i = 0; i < 3; ++i) {
    f[i] = f[i] > std::pow(lab_knee, 3) ? std::cbrt(f[i]) : f[i] / (3 * lab_knee * lab_knee) + 4.0 / 29.0;
  }
  return {116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

glm::dvec3 from_lab(const glm::dvec3& lab) {
  glm::dvec3 f = (lab.x + 16) / 116 + glm::dvec3(lab.y / 500, 0.0, -lab.z / 200);
  for (int i = 0; i < 3; ++i) {
    f[i] = f[i] > lab_knee ? std::pow(f[i], 3) : 3 * lab_knee * lab_knee * (f[i] - 4.0 / 29.0);
  }
  return glm::clamp(glm::convertLinearToSRGB(glm::inverse(rgb_to_xyz()) * f), 0.0, 1.0);
}

/// Moreland's diverging interpolation, in the polar form of Lab: magnitude, saturation and hue.
glm::dvec3 mix_diverging(const glm::dvec3& from, const glm::dvec3& to, double t) {
  const auto polar = [](const glm::dvec3& lab) {
    return glm::dvec3(glm::length(lab), std::atan2(std::hypot(lab.y, lab.z), lab.x),
                      std::atan2(lab.z, lab.y));
  };
  const auto hue_for_grey = [](const glm::dvec3& color, double magnitude) {
    if (color.x >= magnitude) return color.z;
    const double spin =
        color.y * std::sqrt(magnitude * magnitude - color.x * color.x) / (color.x * std::sin(color.y));
    return color.z > -pi / 3 ? color.z + spin : color.z - spin;
  };
  constexpr double grey = 0.05;
  glm::dvec3 a = polar(to_lab(from));
  glm::dvec3 b = polar(to_lab(to));
  if (a.y > grey && b.y > grey && std::abs(std::remainder(a.z - b.z, 2 * pi)) > pi / 3) {
    const glm::dvec3 white{std::max({a.x, b.x, 88.0}), 0.0, 0.0};
    (t < 0.5 ? b : a) = white;
    t = t < 0.5 ? 2 * t : 2 * t - 1;
  }
  if (a.y < grey && b.y > grey) a.z = hue_for_grey(b, a.x);
  if (b.y < grey && a.y > grey) b.z = hue_for_grey(a, b.x);
  const glm::dvec3 m = glm::mix(a, b, t);
  return from_lab(m.x *
                  glm::dvec3(std::cos(m.y), std::sin(m.y) * std::cos(m.z), std::sin(m.y) * std::sin(m.z)));
}

glm::dvec3 mix_hsv(const glm::dvec3& from, const glm::dvec3& to, double t) {
  const auto to_hsv = [](const glm::dvec3& c) {
    const int top = c.r >= c.g && c.r >= c.b ? 0 : (c.g >= c.b ? 1 : 2);
    const double chroma = c[top] - std::min({c.r, c.g, c.b});
    if (chroma == 0.0) return glm::dvec3(0.0, 0.0, c[top]);
    return glm::dvec3(glm::mod(2 * top + (c[(top + 1) % 3] - c[(top + 2) % 3]) / chroma, 6.0),
                      chroma / c[top], c[top]);
  };
  const glm::dvec3 hsv = glm::mix(to_hsv(from), to_hsv(to), t);
  const glm::dvec3 k = glm::mod(hsv.x + glm::dvec3(5, 3, 1), 6.0);
  return hsv.z * (1.0 - hsv.y * glm::clamp(glm::min(k, 4.0 - k), 0.0, 1.0));
}

/// Adds points until straight lines in RGB follow the way between colours in `space`.
void subdivide(Transfer& map, const std::string& space) {
  if (space == "RGB") return;
  const int parts = std::max(1, 64 / static_cast<int>(map.points.size()));
  std::vector<TransferPoint> points{map.points.front()};
  for (std::size_t i = 1; i < map.points.size(); ++i) {
    const TransferPoint& from = map.points[i - 1];
    const TransferPoint& to = map.points[i];
    if (space == "Step") points.push_back({from.value, to.color});
    for (int part = 1; part < parts && space != "Step" && to.value > from.value; ++part) {
      const double t = static_cast<double>(part) / parts;
      points.push_back({glm::mix(from.value, to.value, t),
                        space == "Diverging" ? mix_diverging(from.color, to.color, t)
                        : space == "HSV"     ? mix_hsv(from.color, to.color, t)
                                             : from_lab(glm::mix(to_lab(from.color), to_lab(to.color), t))});
    }
    points.push_back(to);
  }
  map.points = std::move(points);
}

/// Drops the points that a straight line replaces within 1/255, so that what is left can be edited by hand.
void simplify(Transfer& map) {
  const std::vector<TransferPoint> all = std::move(map.points);
  map.points = {all.front()};
  std::size_t start = 0;
  for (std::size_t end = 2; end < all.size(); ++end) {
    const Transfer line{.points = {all[start], all[end]}};
    bool fits = end - start < 256;
    for (std::size_t i = start + 1; fits && i < end; ++i) {
      fits = glm::distance(evaluate(line, all[i].value).color, all[i].color) < 1.0 / 255.0;
    }
    if (fits) continue;
    start = end - 1;
    map.points.push_back(all[start]);
  }
  if (all.size() > 1) map.points.push_back(all.back());
}

enum class Rows { colors, opacities };

/// `numbers` holds rows of `width`: a value, then a colour or an opacity.
Transfer from_rows(const std::vector<double>& numbers, std::size_t width, Rows rows, const fs::path& path) {
  const auto fail = [&](const char* fault) {
    return Error(
        fmt::format("{}: its {} {}", path.string(), rows == Rows::colors ? "colours" : "opacities", fault));
  };
  if (numbers.empty() || numbers.size() % width != 0) throw fail("are missing or incomplete");
  Transfer transfer;
  for (std::size_t i = 0; i < numbers.size(); i += width) {
    TransferPoint point{.value = numbers[i]};
    if (rows == Rows::colors) point.color = {numbers[i + 1], numbers[i + 2], numbers[i + 3]};
    if (rows == Rows::opacities) point.opacity = numbers[i + 1];
    const glm::dvec4 rgba(point.color, point.opacity);
    if (rgba != glm::clamp(rgba, 0.0, 1.0)) throw fail("must be from 0 to 1");
    if (std::abs(point.value) > largest_transfer_value) throw fail("are at values beyond 1e300");
    if (i > 0 && point.value < transfer.points.back().value) throw fail("must be in order of value");
    transfer.points.push_back(point);
  }
  return transfer;
}

/// A ramp from where the function starts to rise to where it is highest; unset if it never rises.
std::optional<GradientOpacity> rising_part(const Transfer& gradient) {
  const auto highest =
      std::max_element(gradient.points.begin(), gradient.points.end(),
                       [](const TransferPoint& a, const TransferPoint& b) { return a.opacity < b.opacity; });
  if (highest == gradient.points.begin()) return std::nullopt;
  auto start = gradient.points.begin();
  while ((start + 1)->opacity <= start->opacity) ++start;
  const double low = std::max(start->value, 0.0);
  if (highest->value <= low) return std::nullopt;
  return GradientOpacity{low, highest->value};
}

}  // namespace

void import_paraview_map(const fs::path& path, Transfer& transfer) {
  const Json file = parse_json(read_text_file(path), path);
  const Json& preset = file.is_array() && !file.empty() ? file.front() : file;
  const auto numbers = [&](const char* key) {
    const auto found = preset.find(key);
    if (found == preset.end() || !found->is_array() ||
        !std::all_of(found->begin(), found->end(), [](const Json& item) { return item.is_number(); })) {
      throw Error(fmt::format("{}: it is not a ParaView colour map, which has a list of numbers named {}",
                              path.string(), key));
    }
    return found->get<std::vector<double>>();
  };
  Transfer colors = from_rows(numbers("RGBPoints"), 4, Rows::colors, path);
  const auto space = preset.find("ColorSpace");
  subdivide(colors, space != preset.end() && space->is_string() ? space->get<std::string>() : "RGB");
  simplify(colors);
  if (!preset.contains("Points")) return apply_color_map(transfer, colors);

  const ValueRange window = window_of(transfer);
  transfer.points = combine(colors, from_rows(numbers("Points"), 4, Rows::opacities, path)).points;
  if (window_of(transfer).low >= -1.0 && window_of(transfer).high <= 1.0) set_window(transfer, window);
}

void import_slicer_property(const fs::path& path, Scene& scene, Transfer& transfer) {
  std::istringstream text(read_text_file(path));
  text.imbue(std::locale::classic());
  const auto next = [&] {
    double number = 0.0;
    if (!(text >> number)) {
      throw Error(fmt::format(
          "{}: it is not a whole 3D Slicer volume property, which has nine lines of numbers", path.string()));
    }
    return number;
  };
  const auto next_list = [&] {
    std::vector<double> numbers;
    for (const double count = next(); static_cast<double>(numbers.size()) < count;) numbers.push_back(next());
    return numbers;
  };
  const bool linear = next() != 0.0;
  const bool shaded = next() != 0.0;
  Material material;
  for (double* field : {&material.diffuse, &material.ambient, &material.specular, &material.shininess}) {
    *field = std::max(next(), 0.0);
  }
  const Transfer opacities = from_rows(next_list(), 2, Rows::opacities, path);
  const Transfer gradient = from_rows(next_list(), 2, Rows::opacities, path);
  const Transfer colors = from_rows(next_list(), 4, Rows::colors, path);

  transfer = {transfer.channel, combine(colors, opacities).points, 1.0, rising_part(gradient)};
  scene.interpolation = linear ? Interpolation::linear : Interpolation::nearest;
  scene.lighting = shaded ? Lighting::headlight : Lighting::none;
  scene.material = material;
}

}  // namespace volrender
