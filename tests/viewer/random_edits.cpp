#include "tests/viewer/random_edits.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include <glm/geometric.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/transfer.hpp"
#include "renderer/viewer/workspace.hpp"

namespace volrender::test {
namespace {

struct Edit {
  const char* name;
  std::function<void()> make;
};

template <class T>
void flip(T& value, T one, T other) {
  value = value == one ? other : one;
}

std::vector<Edit> look_edits(RandomEdits& dice, Scene& scene, const Volume& volume) {
  const int index = dice.pick(scene.transfers.size());
  Transfer& transfer = scene.transfers[index];
  TransferPoint& point = transfer.points[dice.pick(transfer.points.size())];
  const ValueRange window = window_of(transfer);
  const GradientOpacity ramp{0.0, window.width() * dice.between(0.01, 0.2)};
  return {
      {"mode", [&] { set_mode(scene, volume, static_cast<Mode>(std::max(dice.pick(9) - 3, 0))); }},
      {"preset", [&, index] { apply_preset(scene, volume, dice.pick(2) == 0 ? "auto" : "viridis", index); }},
      {"opacity", [&] { point.opacity = std::max(dice.between(-0.3, 1.0), 0.0); }},
      {"colour", [&] { point.color = dice.within(0.0, 1.0); }},
      {"window",
       [&, window] {
         set_window(transfer, {window.at(dice.between(-0.2, 0.2)), window.at(dice.between(0.8, 1.2))});
       }},
      {"gradient opacity",
       [&, ramp] {
         transfer.gradient_opacity = transfer.gradient_opacity ? std::nullopt : std::optional(ramp);
       }},
      {"channel",
       [&] { scene.transfers = {default_transfer(volume, dice.pick(volume.channels), scene.mode)}; }},
      {"time frame", [&] { scene.frame = dice.pick(volume.frames); }},
      {"iso value", [&, window] { scene.iso_value = window.at(dice.between(0.1, 0.9)); }},
      {"density", [&] { scene.density = dice.between(0.2, 4.0); }},
      {"brightness", [&] { scene.brightness = dice.between(0.5, 2.0); }},
      {"step", [&] { scene.step = dice.between(0.4, 2.0); }},
      {"interpolation", [&] { flip(scene.interpolation, Interpolation::linear, Interpolation::nearest); }},
      {"background",
       [&] {
         scene.background = {dice.within(0.0, 1.0), dice.pick(2)};
       }},
  };
}

std::vector<Edit> light_edits(RandomEdits& dice, Scene& scene, const Volume& volume) {
  std::vector<Edit> edits{
      {"lighting", [&] { set_lighting(scene, volume, static_cast<Lighting>(dice.pick(4))); }},
      {"star count", [&] { set_star_count(scene, volume, 1 + dice.pick(dice.pick(8) == 0 ? 20 : 5)); }},
      {"material",
       [&] {
         scene.material = {dice.between(0, 1), dice.between(0, 1), dice.between(0, 1)};
       }},
      {"exposure", [&] { scene.exposure *= dice.between(0.7, 1.4); }},
      {"extinction", [&] { scene.dust.extinction *= dice.between(0.7, 1.4); }},
      {"albedo", [&] { scene.dust.albedo = dice.between(0.1, 0.9); }},
      {"anisotropy", [&] { scene.dust.g = dice.between(-0.8, 0.8); }},
      {"reddening", [&] { scene.dust.rv = dice.between(2.0, 6.0); }},
      {"emission", [&] { scene.dust.emission = dice.within(0.0, 0.3) / scene.exposure; }},
      {"sky", [&] { scene.sky = dice.within(0.0, 1.0); }},
      {"scattering", [&] { scene.scattering = static_cast<Scattering>(dice.pick(3)); }},
      {"shown stars", [&] { scene.show_stars = !scene.show_stars; }},
      {"samples", [&] { scene.samples = 1 + dice.pick(4); }},
  };
  if (scene.stars.empty()) return edits;
  Star& star = scene.stars[dice.pick(scene.stars.size())];
  edits.push_back(
      {"star place", [&] { star.position = volume.center() + volume.radius() * dice.within(-2, 2); }});
  edits.push_back({"star colour", [&] { star.temperature = dice.between(2000, 20000); }});
  edits.push_back({"luminosity", [&] { star.luminosity *= dice.between(0.5, 2.0); }});
  return edits;
}

std::vector<Edit> view_edits(RandomEdits& dice, Scene& scene, const Volume& volume) {
  return {
      {"orbit", [&] { scene.camera = orbit(scene.camera, dice.between(-90, 90), dice.between(-60, 60)); }},
      {"zoom", [&] { scene.camera = zoom(fit(scene.camera, volume, scene.size), dice.between(0.8, 5.0)); }},
      {"standard view",
       [&] {
         set_camera(scene, volume, standard_view(scene, volume, view_names[dice.pick(view_names.size())]));
       }},
      {"projection",
       [&] { scene.camera = with_projection(scene.camera, static_cast<Projection>(dice.pick(2))); }},
      {"resize",
       [&] {
         scene.size = {1 + dice.pick(96), 1 + dice.pick(72)};
       }},
      {"crop",
       [&] {
         scene.crop = {dice.within(0.0, 0.3), dice.within(0.6, 1.0)};
       }},
      {"planes",
       [&] {
         scene.clip_planes.resize(dice.pick(4));
         for (ClipPlane& plane : scene.clip_planes) {
           plane.normal = glm::normalize(dice.within(-1, 1));
           plane.point = volume.center() + plane.normal * volume.radius() * dice.between(0.0, 0.4);
         }
       }},
      {"wedge", [&] { scene.cutaway = !scene.cutaway; }},
  };
}

}  // namespace

template <class T>
Volume RandomEdits::blobs(double low, double high) {
  // Few sizes, so that a new volume is often mistakable for the one before.
  const glm::ivec3 dims = (pick(2) == 0 ? glm::ivec3(16) : glm::ivec3(21, 13, 9 + pick(2))) * volume_scale_;
  const int channels = pick(4) == 0 ? 2 : 1;
  const int frames = 1 + pick(2);
  std::vector<T> values;
  for (int field = 0; field < channels * frames; ++field) {
    const glm::dvec3 middle = within(0.3, 0.7) * glm::dvec3(dims);
    for (int i = 0; i < dims.x * dims.y * dims.z; ++i) {
      const glm::dvec3 at(glm::ivec3(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y));
      values.push_back(static_cast<T>(
          std::lerp(low, high, std::max(1.0 - glm::distance(at, middle) / 7 / volume_scale_, 0.0))));
    }
  }
  Volume volume = make_volume(dims, std::move(values));
  volume.channels = channels;
  volume.frames = frames;
  volume.geometry.axes[2].z = 1 + pick(2);
  return volume;
}

void RandomEdits::reload(viewer::FrameRequest& request) {
  const int type = pick(3);
  request.volume = nullptr;  // The next may then get its address
  request.volume = std::make_shared<const Volume>(type == 0   ? blobs<std::uint8_t>(0, 255)
                                                  : type == 1 ? blobs<std::int16_t>(-1000, 2000)
                                                              : blobs<float>(0, 1e-3));
  request.scene = default_scene(*request.volume, {64, 48});
  request.scene.samples = 2;
}

std::string RandomEdits::edit(viewer::FrameRequest& request) {
  Edit chosen{"reload", [&] { reload(request); }};
  const int kind = pick(40);
  if (kind > 33) {
    const std::vector<Variant> variants = variants_for(request.scene);
    chosen = {"variant", [&, variant = variants[pick(variants.size())]] { request.variant = variant; }};
  } else if (kind > 0) {
    const auto group = kind % 3 == 0 ? look_edits : kind % 3 == 1 ? light_edits : view_edits;
    const std::vector<Edit> edits = group(*this, request.scene, *request.volume);
    chosen = edits[pick(edits.size())];
  }
  chosen.make();
  request.variant = viewer::usable(request.variant, request.scene);
  return chosen.name;
}

}  // namespace volrender::test
