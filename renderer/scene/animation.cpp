#include "renderer/scene/animation.hpp"

#include <algorithm>
#include <cmath>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "renderer/scene/camera.hpp"
#include "renderer/scene/stars.hpp"
#include "renderer/scene/transfer.hpp"

namespace volrender {
namespace {

ClipPlane blend(const ClipPlane& from, const ClipPlane& to, double t) {
  const glm::dvec3 normal = glm::normalize(from.normal);
  const glm::dquat turn =
      glm::slerp(glm::dquat(1, 0, 0, 0), glm::dquat(normal, glm::normalize(to.normal)), t);
  return {glm::mix(from.point, to.point, t), turn * normal};
}

Star blend(const Star& from, const Star& to, double t) {
  return {.position = glm::mix(from.position, to.position, t),
          .color = glm::mix(power_of(from), power_of(to), t),
          .radius = glm::mix(from.radius, to.radius, t)};
}

Material blend(const Material& from, const Material& to, double t) {
  return {glm::mix(from.ambient, to.ambient, t), glm::mix(from.diffuse, to.diffuse, t),
          glm::mix(from.specular, to.specular, t), glm::mix(from.shininess, to.shininess, t)};
}

Dust blend(const Dust& from, const Dust& to, double t) {
  return {glm::mix(from.extinction, to.extinction, t), glm::mix(from.albedo, to.albedo, t),
          glm::mix(from.g, to.g, t), glm::mix(from.rv, to.rv, t)};
}

Crop blend(const Crop& from, const Crop& to, double t) {
  return {glm::mix(from.low, to.low, t), glm::mix(from.high, to.high, t)};
}

double blend(double from, double to, double t) { return glm::mix(from, to, t); }
glm::dvec4 blend(const glm::dvec4& from, const glm::dvec4& to, double t) { return glm::mix(from, to, t); }

/// What does not change stays exactly as it is, so that the renderer keeps what it derived from it.
template <class T>
void move_towards(T& value, const T& goal, double t) {
  if (value != goal) value = blend(value, goal, t);
}

template <class T>
void move_towards(std::vector<T>& values, const std::vector<T>& goals, double t) {
  for (std::size_t i = 0; i < std::min(values.size(), goals.size()); ++i)
    move_towards(values[i], goals[i], t);
}

Scene between(Scene scene, const Scene& to, double t) {
  const auto move = [&](auto... fields) { (move_towards(scene.*fields, to.*fields, t), ...); };
  move(&Scene::camera, &Scene::transfers, &Scene::density, &Scene::iso_value, &Scene::crop,
       &Scene::clip_planes, &Scene::material, &Scene::stars, &Scene::brightness, &Scene::dust,
       &Scene::background);
  scene.frame = static_cast<int>(std::lround(blend(scene.frame, to.frame, t)));
  return scene;
}

/// A plane that only one of two keys has slides in from, or out to, where it cuts nothing.
void add_missing_planes(Scene& scene, const Scene& other, const Volume& volume) {
  if (scene.clip_planes.empty()) scene.cutaway = other.cutaway;
  const bool widens_wedge = scene.cutaway && !scene.clip_planes.empty();
  for (std::size_t i = scene.clip_planes.size(); i < other.clip_planes.size(); ++i) {
    const glm::dvec3 normal = other.clip_planes[i].normal;
    scene.clip_planes.push_back(
        {volume.center() + (widens_wedge ? -1.0 : 1.0) * volume.radius() * glm::normalize(normal), normal});
  }
}

}  // namespace

Animation still(const Scene& scene, int length) {
  return {length, [scene](int /*picture*/) { return scene; }};
}

Animation through_keyframes(std::vector<Scene> keys, const Volume& volume, int length) {
  const auto lit = std::find_if(keys.begin(), keys.end(), is_star_lit);
  for (Scene& key : keys) {
    key.size = keys.front().size;
    key.supersampling = keys.front().supersampling;
    key.annotations = keys.front().annotations;
    if (lit != keys.end()) key.exposure = lit->exposure;
  }
  std::vector<std::pair<Scene, Scene>> legs;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    auto& leg = legs.emplace_back(keys[i - 1], keys[i]);
    add_missing_planes(leg.first, leg.second, volume);
    add_missing_planes(leg.second, leg.first, volume);
  }
  return {length, [keys = std::move(keys), legs = std::move(legs), length](int picture) {
            const double place = static_cast<double>(legs.size() * picture) / std::max(length - 1, 1);
            const auto leg = static_cast<std::size_t>(place);
            const double t = glm::smoothstep(0.0, 1.0, glm::fract(place));
            return t == 0.0 ? keys[leg] : between(legs[leg].first, legs[leg].second, t);
          }};
}

Animation with_turntable(Animation animation) {
  const int length = animation.length;
  return {length, [scene_at = std::move(animation.scene_at), length](int picture) {
            Scene scene = scene_at(picture);
            if (picture > 0) scene.camera = orbit(scene.camera, 360.0 * picture / length);
            return scene;
          }};
}

Animation with_time_series(Animation animation, int frames) {
  const int length = animation.length;
  return {length, [scene_at = std::move(animation.scene_at), length, frames](int picture) {
            Scene scene = scene_at(picture);
            scene.frame = static_cast<int>(std::int64_t{picture} * frames / length);
            return scene;
          }};
}

}  // namespace volrender
