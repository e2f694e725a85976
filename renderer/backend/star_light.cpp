#include "renderer/backend/star_light.hpp"

#include <cmath>
#include <numbers>

#include <glm/geometric.hpp>
#include <glm/gtc/packing.hpp>

#include "renderer/scene/stars.hpp"

namespace volrender {
namespace {

using std::numbers::pi;

constexpr glm::ivec3 table_size{256, 8, 0};

double henyey_greenstein(double cosine, double g) {
  return (1.0 - g * g) / (4.0 * pi * std::pow(1.0 + g * g - 2.0 * g * cosine, 1.5));
}

/// The share of a star's light that a scan's cloudy parts send to the eye, where 1 is a white surface that
/// faces the star. Thin matter throws light forwards; thick matter scatters it many times, and evenly.
double cloud_brightness(double cosine, double thickness) {
  constexpr double g = 0.3, thick_brightness = 0.6;
  return std::lerp(2.0 * pi * henyey_greenstein(cosine, g), thick_brightness, thickness);
}

/// `value` is given the cosine of the angle from the peak, and the row as a fraction.
OwnedTexture tabulate(Device& device, bool plain, const std::function<double(double, double)>& value) {
  OwnedTexture table = device.make_texture(table_size, plain ? TexelFormat::float32 : TexelFormat::half4);
  device.fill(*table, [&](int row, int, std::byte* texels) {
    for (int column = 0; column < table_size.x; ++column) {
      const double half_angle_sine = column / (table_size.x - 1.0);
      const auto entry = static_cast<float>(
          value(1.0 - 2.0 * half_angle_sine * half_angle_sine, row / (table_size.y - 1.0)));
      if (plain) {
        reinterpret_cast<float*>(texels)[column] = entry;
      } else {
        reinterpret_cast<std::uint64_t*>(texels)[column] =
            glm::packHalf4x16(glm::vec4(std::min(entry, 65000.0f)));
      }
    }
  });
  return table;
}

}  // namespace

glm::dvec3 reddening_of(double rv) {
  constexpr glm::dvec3 a{0.8686, 1.0, 0.9999}, b{-0.3638, 0.0, 1.0003};
  return a + b / rv;
}

void StarLight::update(const Scene& scene, const Media& media, const MarchSpace& space, bool plain,
                       const Shadows::Gather& gather, StarField& stars) {
  shadows_.update(scene, media, space, plain ? TexelFormat::float4 : TexelFormat::half4, gather);
  shadows_.describe(space, stars);

  const bool dust = scene.mode == Mode::nebula;
  const double g = dust ? std::abs(scene.dust.g) : 0.0;
  Table& table = tables_[plain ? 1 : 0];
  table.memo.refresh({dust, g}, [&] {
    const auto phase = [g](double cosine, double) { return henyey_greenstein(cosine, g); };
    table.texture = dust ? tabulate(device_, plain, phase) : tabulate(device_, plain, cloud_brightness);
  });
  stars.table = *table.texture;
  stars.angle_sign = dust && scene.dust.g < 0.0 ? -1.0f : 1.0f;
  stars.local_length = stars.shadow_cell;
  stars.near_distance = dust ? 8.0f : 2.0f * stars.shadow_cell;

  powers_memo_.refresh(scene.stars, [&] {
    powers_.clear();
    for (const Star& star : scene.stars) powers_.push_back(power_of(star));
  });
  stars.count = static_cast<int>(scene.stars.size());
  const double to_intensity = scene.exposure / (4.0 * pi * space.step_length() * space.step_length());
  for (int i = 0; i < stars.count; ++i) {
    // A far star is brought nearer and dimmed to match, which keeps its figures within the range of floats.
    const glm::dvec3 position = space.from_world(scene.stars[i].position);
    const double nearer = std::min(1e6 * space.diameter() / glm::length(position), 1.0);
    stars.sources[i] = {position * nearer, glm::min(powers_[i] * (to_intensity * nearer * nearer), 1e30)};
  }
}

}  // namespace volrender
