#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "renderer/api/state.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/volume/hash.hpp"

namespace volrender::api {
namespace {

/// Edits a copy, because other scenes may share the state and the edit may throw.
template <class State, class Change>
void edit(std::shared_ptr<const State>& state, const Change& change) {
  const auto copy = std::make_shared<State>(*state);
  change(copy->scene, *copy->volume);
  state = copy;
}

}  // namespace

Scene::Scene(const Volume& volume, int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > largest_picture_side) {
    throw Error(fmt::format("a picture's sides must be from 1 to {}, not {}x{}", largest_picture_side, width,
                            height));
  }
  State state{{volume.state_->volume, default_scene(*volume.state_->volume, {width, height})}};
  state.scene.volume = volume.state_->path;
  state_ = std::make_shared<State>(std::move(state));
}

Scene Scene::open(const std::filesystem::path& path) {
  return Scene(std::make_shared<State>(State{open_input(path)}));
}

void Scene::set(const std::string& key, const std::string& value) {
  edit(state_, [&](auto& scene, const auto& volume) { edit_scene(scene, volume, key + '=' + value); });
}

void Scene::set_preset(const std::string& name) {
  edit(state_, [&](auto& scene, const auto& volume) {
    for (int i = 0; i < std::ssize(scene.transfers); ++i) apply_preset(scene, volume, name, i);
  });
}

void Scene::set_view(const std::string& name) {
  edit(state_, [&](auto& scene, const auto& volume) {
    set_camera(scene, volume, standard_view(scene, volume, name));
  });
}

void Scene::orbit(double azimuth_degrees, double elevation_degrees) {
  if (!std::isfinite(azimuth_degrees + elevation_degrees)) throw Error("an orbit's angles must be finite");
  edit(state_, [&](auto& scene, const auto& /*volume*/) {
    scene.camera = volrender::orbit(scene.camera, azimuth_degrees, elevation_degrees);
  });
}

int Scene::width() const { return state_->scene.size.x; }
int Scene::height() const { return state_->scene.size.y; }

std::string Scene::json() const {
  if (state_->scene.volume.empty()) return anonymous_scene_json(state_->scene, content_hash(*state_->volume));
  return scene_to_json(state_->scene, ".");
}

}  // namespace volrender::api
