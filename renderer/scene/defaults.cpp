#include "renderer/scene/defaults.hpp"

#include <algorithm>
#include <cmath>

#include <glm/glm.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/exposure.hpp"
#include "renderer/scene/looks.hpp"
#include "renderer/scene/stars.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

glm::dvec3 channel_color(int channel, int channels) {
  // Green and magenta stay apart for colour-blind readers; three channels are most often red, green and blue.
  constexpr glm::dvec3 two[] = {{0.1, 1.0, 0.2}, {1.0, 0.15, 1.0}};
  constexpr glm::dvec3 more[] = {{1.0, 0.15, 0.1}, {0.1, 1.0, 0.2}, {0.2, 0.4, 1.0}, {0.9, 0.9, 0.9}};
  if (channels == 1) return glm::dvec3(1.0);
  return channels == 2 ? two[channel] : more[channel % 4];
}

Transfer transfer_for(const Survey& survey, const Volume& volume, int channel, Mode mode) {
  const glm::dvec3 color = channel_color(channel, volume.channels);
  Transfer transfer = is_projection(mode)    ? projection_look(survey, volume, mode, color)
                      : volume.channels == 1 ? automatic_look(survey).make(survey, volume)
                                             : channel_look(survey, volume, color);
  transfer.channel = channel;
  return transfer;
}

/// The world axis along which the volume is a thin slab, if it is one.
std::optional<int> thin_axis(const Volume& volume) {
  glm::dvec3 extent(0.0);
  for (int i = 0; i < 3; ++i)
    extent += glm::abs(volume.geometry.axes[i]) * static_cast<double>(volume.dims[i]);
  for (int axis = 0; axis < 3; ++axis) {
    if (extent[axis] < 0.45 * std::min(extent[(axis + 1) % 3], extent[(axis + 2) % 3])) return axis;
  }
  return std::nullopt;
}

/// A slab, or a microscope's stack of far-apart slices, is seen nearly face on, as in other programs;
/// anything else from the front, the patient's left and above.
Camera first_direction(const Volume& volume) {
  const glm::dvec3 spacing = volume.geometry.spacing();
  const bool stack = !volume.anatomical && spacing.z > 2.5 * std::max(spacing.x, spacing.y);
  const std::optional<int> thin = stack ? thin_axis(volume).value_or(2) : thin_axis(volume);
  if (!thin) return orbit({.position = {0, -1, 0}, .up = {0, 0, 1}}, 42.0, 20.0);
  const Camera faces[] = {{.position = {1, 0, 0}, .up = {0, 0, 1}},
                          {.position = {0, -1, 0}, .up = {0, 0, 1}},
                          {.position = {0, 0, -1}, .up = {0, -1, 0}}};
  return orbit(faces[*thin], 15.0, 15.0);
}

/// Where the transfer function shows something.
struct Subject {
  std::vector<glm::dvec3> points;
  glm::dvec3 low{HUGE_VAL};
  glm::dvec3 high{-HUGE_VAL};

  void add(const Survey& survey, const Volume& volume, const Transfer& transfer) {
    const double densest = highest_opacity(transfer);
    for (const SurveySample& sample : survey.samples) {
      if (evaluate(transfer, sample.value).opacity <= 0.05 * densest) continue;
      points.push_back(volume.geometry.to_world(sample.index));
      low = glm::min(low, points.back());
      high = glm::max(high, points.back());
    }
  }
};

/// Slides the target along `up` until the points reach as far above the picture's middle as below it. It
/// stays on the axis that a turntable goes around.
glm::dvec3 balanced_target(const Camera& camera, std::span<const glm::dvec3> points) {
  const CameraBasis basis = basis_of(camera);
  double top = -HUGE_VAL;
  double bottom = HUGE_VAL;
  for (const glm::dvec3& point : points) {
    const double slope =
        glm::dot(point - camera.position, basis.up) / glm::dot(point - camera.position, basis.forward);
    top = std::max(top, slope);
    bottom = std::min(bottom, slope);
  }
  return camera.target + 0.5 * (top + bottom) * glm::distance(camera.position, camera.target) * camera.up;
}

/// Frames the subject, unless that is so small that the survey may have missed parts of it.
Camera first_camera(const Volume& volume, const Subject& subject, const glm::ivec2& size) {
  const Camera whole = fit(first_direction(volume), volume, size);
  if (subject.points.size() < 200) return whole;
  Camera close = fit(whole, 0.5 * (subject.low + subject.high), subject.points, size);
  close = fit(close, balanced_target(close, subject.points), subject.points, size);
  // The samples stand for cells that reach beyond them.
  const int side = std::min({volume.dims.x, volume.dims.y, 25});
  close = zoom(close, side / (side + 2.0));
  const double gain = height_at_target(whole) / height_at_target(close);
  return gain > 1.0 && gain < 4.0 ? close : whole;
}

/// A solid body hides its inside, so the upper corner that faces the camera is cut from it.
void open_body(Scene& scene, const Volume& volume, const Survey& survey, const Subject& subject) {
  const double share = survey.share_in({survey.threshold, HUGE_VAL});
  if (share < 0.15) return;
  if (thin_axis(volume)) {
    // A slab's face is a slice already, and has no shape to light.
    scene.lighting = Lighting::none;
    scene.stars.clear();
    scene.exposure = Scene{}.exposure;
    return;
  }
  const glm::dvec3 corner = glm::mix(subject.low, subject.high, glm::dvec3(0.535, 0.635, 0.435));
  scene.clip_planes = {{corner, {1, 0, 0}}, {corner, {0, -1, 0}}, {corner, {0, 0, 1}}};
  scene.cutaway = true;
  // Where the body fills the box, a crop to the outermost voxel centres has its sides lit as flat cuts.
  const glm::dvec3 half_voxel = 0.5 / glm::dvec3(volume.dims);
  if (subject.points.size() > survey.samples.size() * 4 / 5) scene.crop = {half_voxel, 1.0 - half_voxel};
}

/// The extinction at which the dust has an optical depth of about 1 from its middle outwards.
double default_extinction(const Survey& survey, const Volume& volume) {
  double sum = 0.0;
  for (const SurveySample& sample : survey.samples) sum += std::max(sample.value, 0.0);
  return sum > 0.0 ? static_cast<double>(survey.samples.size()) / (sum * volume.radius()) : 1.0;
}

}  // namespace

Scene default_scene(const Volume& volume, const glm::ivec2& size, Mode mode) {
  Scene scene{.mode = mode, .size = size};
  std::vector<Survey> surveys;
  Subject subject;
  for (int channel = 0; channel < std::min(volume.channels, most_transfers); ++channel) {
    surveys.push_back(survey_of(volume, channel));
    scene.transfers.push_back(transfer_for(surveys.back(), volume, channel, mode));
    subject.add(surveys.back(), volume, scene.transfers.back());
  }
  if (std::all_of(surveys.begin(), surveys.end(),
                  [](const Survey& each) { return each.kind == DataKind::empty; })) {
    throw Error("every voxel is NaN or infinite, so there is nothing to draw");
  }
  const Survey& survey = surveys.front();
  scene.iso_value = survey.kind == DataKind::ct ? survey.water + 300.0 : survey.threshold;
  scene.material = mode == Mode::iso ? solid_material : automatic_look(survey).material;
  scene.dust.extinction = default_extinction(survey, volume);
  scene.camera = first_camera(volume, mode == Mode::nebula ? Subject{} : subject, size);
  if (mode == Mode::nebula) {
    scene.transfers.resize(1);
    scene.stop_opacity = 1.0;
    scene.show_stars = true;
    set_lighting(scene, volume, Lighting::stars);
  } else if (!is_projection(mode) && volume.channels == 1 && survey.kind != DataKind::constant) {
    if (survey.kind == DataKind::labels && mode == Mode::composite)
      scene.interpolation = Interpolation::nearest;
    set_lighting(scene, volume, Lighting::stars);
    if (survey.kind == DataKind::anatomy && mode == Mode::composite)
      open_body(scene, volume, survey, subject);
  } else if (mode == Mode::iso) {
    scene.lighting = Lighting::headlight;
  }
  return scene;
}

Transfer default_transfer(const Volume& volume, int channel, Mode mode) {
  return transfer_for(survey_of(volume, channel), volume, channel, mode);
}

std::vector<Star> default_stars(const Scene& scene, const Volume& volume, int count) {
  std::vector<Star> stars = star_rig(volume, scene.camera, count);
  if (scene.mode != Mode::nebula) return stars;
  // A nebula's stars lie inside it.
  for (Star& star : stars) {
    star.position = glm::mix(volume.center(), star.position, 0.09);
    star.temperature = 2.0 * *star.temperature - 3000.0;
    star.radius = 0.0;
  }
  return stars;
}

void set_mode(Scene& scene, const Volume& volume, Mode mode) {
  if (mode == scene.mode) return;
  Scene before = default_scene(volume, scene.size, scene.mode);
  Scene after = default_scene(volume, scene.size, mode);
  for (Scene* first : {&before, &after}) set_background(*first, scene.background);
  const auto follow = [&](auto Scene::*field) {
    if (scene.*field == before.*field) scene.*field = after.*field;
  };
  if (scene.transfers == before.transfers) {
    follow(&Scene::lighting);
    follow(&Scene::interpolation);
    follow(&Scene::material);
    if (scene.clip_planes == before.clip_planes) scene.cutaway = after.cutaway;
    follow(&Scene::clip_planes);
    follow(&Scene::crop);
    follow(&Scene::camera);
    scene.transfers = after.transfers;
  }
  follow(&Scene::stop_opacity);
  follow(&Scene::show_stars);
  const bool default_rig = scene.stars == before.stars;
  scene.mode = mode;
  if (default_rig) {
    scene.stars.clear();
    scene.exposure = Scene{}.exposure;
  }
  set_lighting(scene, volume, mode == Mode::nebula && !is_star_lit(scene) ? Lighting::stars : scene.lighting);
}

void set_lighting(Scene& scene, const Volume& volume, Lighting lighting) {
  scene.lighting = lighting;
  if (is_star_lit(scene) && scene.stars.empty()) set_star_count(scene, volume, default_star_count);
}

void set_star_count(Scene& scene, const Volume& volume, int count) {
  scene.stars = default_stars(scene, volume, count);
  scene.exposure = default_exposure(scene, volume);
}

bool has_light_background(const Scene& scene) {
  return glm::dot(glm::dvec3(scene.background), {0.3, 0.6, 0.1}) > 0.5;
}

void set_background(Scene& scene, const glm::dvec4& background) {
  scene.background = background;
  if (!is_projection(scene.mode)) return;
  const glm::dvec3 ink(has_light_background(scene) ? 0.0 : 1.0);
  for (Transfer& transfer : scene.transfers) {
    if (std::ranges::count(transfer.points, 1.0 - ink, &TransferPoint::color) < std::ssize(transfer.points))
      continue;
    for (TransferPoint& point : transfer.points) point.color = ink;
  }
}

void set_camera(Scene& scene, const Volume& volume, const Camera& camera) {
  const int count = static_cast<int>(scene.stars.size());
  const bool default_rig = scene.mode != Mode::nebula && scene.stars == default_stars(scene, volume, count);
  scene.camera = camera;
  if (default_rig) scene.stars = default_stars(scene, volume, count);
}

}  // namespace volrender
