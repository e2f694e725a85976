#include "renderer/backend/star_light.hpp"

#include <cmath>
#include <numbers>

#include "renderer/backend/display.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

using std::numbers::pi;

/// The share of a star's light that a scan's cloudy parts send to the eye, where 1 is a white surface that
/// faces the star. Thin matter throws light forwards; thick matter scatters it many times, and evenly.
double cloud_brightness(double cosine, double depth) {
  constexpr double thick_brightness = 0.6;
  return std::lerp(2.0 * pi * henyey_greenstein(cosine, cloud_anisotropy), thick_brightness,
                   depth / (1.0 + depth));
}

}  // namespace

glm::dvec3 reddening_of(double rv) {
  constexpr glm::dvec3 a{0.8686, 1.0, 0.9999}, b{-0.3638, 0.0, 1.0003};
  return a + b / rv;
}

const ScatterGain& StarLight::gain(const Dust& dust) {
  gain_memo_.refresh({dust.albedo, dust.g}, [&] { gain_.emplace(dust.albedo, dust.g); });
  return *gain_;
}

void StarLight::update_table(const Scene& scene, bool plain, StarField& stars) {
  const Dust& dust = scene.dust;
  const bool nebula = scene.mode == Mode::nebula;
  const bool gains = nebula && scene.scattering == Scattering::multiresolution;
  stars.angle_sign = nebula && dust.g < 0.0 ? -1.0f : 1.0f;
  Table& table = tables_[plain ? 1 : 0];
  table.memo.refresh({nebula, gains, dust.g, gains ? dust.albedo : 0.0, gains ? dust.rv : 0.0}, [&] {
    const ScatterGain* const within_voxel = gains ? &gain(dust) : nullptr;
    const ScatterFunction dust_light = [&](double from_peak, double depth) {
      const double cosine = from_peak * stars.angle_sign;
      return henyey_greenstein(cosine, dust.g) * (gains ? (*within_voxel)(cosine, depth) : 1.0);
    };
    table.texture =
        scatter_table(device_, plain, gains ? 32 : 8, nebula ? reddening_of(dust.rv) : glm::dvec3(1.0),
                      nebula ? dust_light : cloud_brightness);
  });
  stars.table = *table.texture;
  stars.local_length = nebula ? static_cast<float>(1.0 / scene.step) : stars.shadow_cell;
  stars.near_distance = nebula ? 8.0f : 2.0f * stars.shadow_cell;
}

void StarLight::update(const Scene& scene, const Media& media, const MarchSpace& space, bool plain,
                       const Shadows::Gather& gather, StarField& stars) {
  if (!is_traced(scene) || shows_stars(scene)) {
    Scene shadowed = scene;
    if (is_traced(scene)) shadowed.stars.clear();
    shadows_.update(shadowed, media, space, plain ? TexelFormat::float4 : TexelFormat::half4, gather);
    shadows_.describe(space, stars);
    field_ = {{shadows_.extinctions(), stars.to_shadow}, shadows_.extinctions_version()};
    update_table(scene, plain, stars);
  }

  powers_memo_.refresh(scene.stars, [&] {
    powers_.clear();
    for (const Star& star : scene.stars) powers_.push_back(power_of(star));
  });
  stars.count = static_cast<int>(scene.stars.size());
  const double to_intensity = exposure_of(scene) / (4.0 * pi * space.step_length() * space.step_length());
  for (int i = 0; i < stars.count; ++i) {
    // What is brought nearer is dimmed to match.
    const double nearer = space.nearness_of(scene.stars[i].position);
    stars.sources[i] = {space.from_world(scene.stars[i].position) * nearer,
                        glm::min(powers_[i] * (to_intensity * nearer * nearer), 1e30)};
  }
}

}  // namespace volrender
