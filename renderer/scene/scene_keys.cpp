// The one list of a scene file's keys and their limits, for both reading and writing.

#include "renderer/scene/scene_keys.hpp"

#include <algorithm>

#include "renderer/scene/json_fields.hpp"

namespace volrender {

constexpr double huge = std::numeric_limits<double>::max();
constexpr Limits positive{std::numeric_limits<double>::min(), huge, "above 0"};
constexpr Limits not_negative{0.0, huge, "0 or more"};
constexpr Limits fraction{0.0, 1.0};
constexpr Limits index_from_0{0.0, std::numeric_limits<int>::max()};
constexpr Limits count_from_1{1.0, std::numeric_limits<int>::max()};

static void describe(Fields& field, ReadOptions& options) {
  field("dims", options.dims, count_from_1);
  field("type", options.type);
  field("big_endian", options.big_endian);
  field("header_bytes", options.header_bytes, {0.0, 1e15});
  field("spacing", options.spacing, positive);
  field("series", options.series, count_from_1);
}

static void describe(Fields& field, GradientOpacity& gradient) {
  field("low", gradient.low, not_negative);
  field("high", gradient.high, not_negative);
  field.check(gradient.high > gradient.low, "high", "must be above low");
}

static void describe(Fields& field, Transfer& transfer) {
  constexpr std::size_t most_points = 4096;
  // Until the volume is known, 0 stands for its smallest spacing.
  if (field.reading()) transfer.unit_distance = 0.0;
  field("channel", transfer.channel, index_from_0);
  field("unit_distance", transfer.unit_distance, positive);
  field("points", transfer.points);
  field("gradient_opacity", transfer.gradient_opacity);
  field.finish();
  field.check(!transfer.points.empty() && transfer.points.size() <= most_points, "points",
              fmt::format("must have from 1 to {} rows of [value, r, g, b, opacity]", most_points));
  field.check(
      std::is_sorted(transfer.points.begin(), transfer.points.end(),
                     [](const TransferPoint& a, const TransferPoint& b) { return a.value < b.value; }),
      "points", "must be in rising order of value");
}

static void describe(Fields& field, Material& material) {
  field("ambient", material.ambient, not_negative);
  field("diffuse", material.diffuse, not_negative);
  field("specular", material.specular, not_negative);
  field("shininess", material.shininess, not_negative);
}

static void describe(Fields& field, Camera& camera) {
  field("position", camera.position);
  field("target", camera.target);
  field("up", camera.up);
  field.check(!field.has("fov") || !field.has("height"), "fov", "and height exclude each other; remove one");
  if (field.has("fov") || field.has("height")) {
    camera = {camera.position, camera.target, camera.up,
              field.has("fov") ? Projection::perspective : Projection::orthographic};
  }
  const bool perspective = camera.projection == Projection::perspective;
  if (field.reading() || perspective)
    field("fov", camera.fov_degrees, {1e-6, 179.0, "above 0 and at most 179"});
  if (field.reading() || !perspective) field("height", camera.height, positive);
}

static void describe(Fields& field, Star& star) {
  field("position", star.position);
  field("luminosity", star.luminosity, not_negative);
  field("temperature", star.temperature, {500.0, 1e6});
  if (field.reading() || !star.temperature) field("color", star.color, not_negative);
  field("radius", star.radius, not_negative);
  field.finish();
  field.check(field.has("position"), "position", "is missing");
  field.check(!star.temperature || !field.has("color"), "temperature",
              "and color exclude each other; remove one");
}

static void describe(Fields& field, Dust& dust) {
  field("extinction", dust.extinction, not_negative);
  field("albedo", dust.albedo, fraction);
  field("g", dust.g, {-1.0 + 1e-9, 1.0 - 1e-9, "above -1 and below 1"});
  field("rv", dust.rv, {1.0, 10.0});
  field("emission", dust.emission, not_negative);
}

static void describe(Fields& field, Crop& crop) {
  field("low", crop.low, fraction);
  field("high", crop.high, fraction);
  for (int i = 0; i < 3; ++i) field.check(crop.low[i] <= crop.high[i], "low", "must not be above high");
}

static void describe(Fields& field, ClipPlane& plane) {
  field("point", plane.point);
  field("normal", plane.normal);
  field.finish();
  for (const char* key : {"point", "normal"}) field.check(field.has(key), key, "is missing");
  field.check(plane.normal != glm::dvec3(0.0), "normal", "must not be zero");
}

static void describe(Fields& field, Annotations& annotations) {
  field("scale_bar", annotations.scale_bar);
  field("color_bar", annotations.color_bar);
  field("orientation_marker", annotations.orientation_marker);
}

static void describe(Fields& field, Scene& scene, SceneExtras& extras) {
  int version = scene_version;
  field("version", version, count_from_1);
  field.check(
      version <= scene_version, "version",
      fmt::format("is {}, and this release reads up to {}; update volrender", version, scene_version));
  field("volume", extras.volume);
  field("volume_hash", extras.volume_hash);
  if (field.reading() || scene.read_options != ReadOptions{}) field("read", scene.read_options);
  field("frame", scene.frame, index_from_0);

  field("mode", scene.mode);
  field("preset", extras.preset);
  field.one_or_many("transfer", scene.transfers);
  field.check(
      !field.has("transfer") || (!scene.transfers.empty() && scene.transfers.size() <= most_transfers),
      "transfer", fmt::format("must have from 1 to {} channels", most_transfers));
  field("interpolation", scene.interpolation);
  field("density", scene.density, not_negative);
  field("iso_value", scene.iso_value);
  field("crop", scene.crop);
  field("clip_planes", scene.clip_planes);
  field.check(scene.clip_planes.size() <= most_clip_planes, "clip_planes",
              fmt::format("may have at most {} planes", most_clip_planes));
  field("cutaway", scene.cutaway);

  field("lighting", scene.lighting);
  field("material", scene.material);
  // Left out where they are unused, so that changing only `lighting` by hand brings the default stars.
  if (field.reading() || is_star_lit(scene) || !scene.stars.empty() || scene.exposure != Scene{}.exposure) {
    field("stars", scene.stars);
    field("exposure", scene.exposure, not_negative);
  }
  field.check(scene.stars.size() <= most_stars, "stars",
              fmt::format("may have at most {} stars", most_stars));
  field("brightness", scene.brightness, not_negative);
  field("dust", scene.dust);
  field("scattering", scene.scattering);
  field("show_stars", scene.show_stars);
  field("samples", scene.samples, {1, 1 << 24});
  field("sky", scene.sky, not_negative);

  field("camera", scene.camera);
  field("view", extras.view);
  field("step", scene.step, {smallest_step, largest_step});
  field("stop_opacity", scene.stop_opacity, fraction);
  field("background", scene.background, fraction);
  field("size", scene.size, {1, largest_picture_side});
  field("supersampling", scene.supersampling, {1, most_supersampling});
  field("annotations", scene.annotations);
}

void read_scene_keys(const Json& json, Scene& scene, SceneExtras& extras) {
  Fields fields(json, "");
  describe(fields, scene, extras);
  fields.finish();
}

Json write_scene_keys(Scene scene, SceneExtras extras) {
  Fields fields;
  describe(fields, scene, extras);
  return fields.written();
}

}  // namespace volrender
