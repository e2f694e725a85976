#include "renderer/backend/light/scatter_table.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <tbb/parallel_for.h>
#include <glm/gtc/packing.hpp>

#include "kernels/passes/random.hpp"

namespace volrender {
namespace {

using scalar::Vec3;

// Tables are even in sin(angle / 2) and in depth / (1 + depth); these take a fraction along either.
double cosine_at(double fraction) { return 1.0 - 2.0 * fraction * fraction; }
double depth_at(double fraction) { return fraction / std::max(1.0 - fraction, 1e-9); }

/// From a point in the unit ball to its surface.
float way_out(const Vec3& point, const Vec3& direction) {
  const float along = dot(point, direction);
  return std::max(std::sqrt(std::max(along * along + 1.0f - dot(point, point), 0.0f)) - along, 0.0f);
}

/// Photons are made to scatter until they are faint, and each scattering sends its share to every observer.
template <std::size_t angles>
void simulate_ball(float extinction, float albedo, float g, std::array<double, angles>& gains) {
  constexpr int photons = 2048;
  std::array<Vec3, angles> observers;
  for (std::size_t i = 0; i < angles; ++i) {
    const auto drop = static_cast<float>(1.0 - cosine_at(static_cast<double>(i) / (angles - 1)));
    observers[i] = scalar::turned({0.0f, 0.0f, 1.0f}, drop, 0.0f);
  }
  std::array<double, angles> once{}, again{};
  for (std::uint32_t photon = 0; photon < photons; ++photon) {
    scalar::Random random(photon, 0);  // The same for every depth, which keeps the table smooth
    Vec3 direction{0.0f, 0.0f, 1.0f};
    Vec3 point =
        scalar::turned(direction * -1.0f, 1.0f - std::sqrt((static_cast<float>(photon) + 0.5f) / photons),
                       scalar::to_fraction(photon * scalar::golden_ratio));
    float weight = 1.0f;
    for (auto* light = &once; weight > 1e-3f * std::min(extinction, 1.0f); light = &again) {
      const float stopped = -std::expm1(-extinction * way_out(point, direction));
      point = point + direction * (-std::log1p(-random() * stopped) / extinction);
      weight *= stopped;
      for (std::size_t i = 0; i < angles; ++i) {
        (*light)[i] += weight * scalar::phase(dot(direction, observers[i]), g) *
                       std::exp(-extinction * way_out(point, observers[i]));
      }
      weight *= albedo;
      const float fraction = random();
      direction = scalar::scattered(direction, g, fraction, random());
    }
  }
  for (std::size_t i = 0; i < angles; ++i) gains[i] = 1.0 + again[i] / once[i];
}

}  // namespace

ScatterGain::ScatterGain(double albedo, double g) {
  constexpr double radius = 0.62035, deepest = 20.0;
  gains_[0].fill(1.0);
  tbb::parallel_for(1, depths, [&](int row) {
    const double depth = std::min(depth_at(row / (depths - 1.0)), deepest);
    simulate_ball(static_cast<float>(depth * std::numbers::ln2 * radius), static_cast<float>(albedo),
                  static_cast<float>(std::clamp(g, -0.99, 0.99)), gains_[row]);
  });
}

double ScatterGain::operator()(double cosine, double depth) const {
  const double x = std::sqrt(0.5 - 0.5 * cosine) * (angles - 1), y = depth / (1.0 + depth) * (depths - 1);
  const int column = std::min(static_cast<int>(x), angles - 2),
            row = std::min(static_cast<int>(y), depths - 2);
  const auto along = [&](const auto& gains) {
    return std::lerp(gains[column], gains[column + 1], x - column);
  };
  return std::lerp(along(gains_[row]), along(gains_[row + 1]), y - row);
}

double henyey_greenstein(double cosine, double g) {
  return (1.0 - g * g) /
         (4.0 * std::numbers::pi * std::pow(std::max(1.0 + g * g - 2.0 * g * cosine, 1e-18), 1.5));
}

OwnedTexture scatter_table(Device& device, bool plain, int rows, const glm::dvec3& reddening,
                           const ScatterFunction& value) {
  constexpr int columns = 256;
  OwnedTexture table =
      device.make_texture({columns, rows, 0}, plain ? TexelFormat::float32 : TexelFormat::half4);
  device.fill(*table, [&](int row, int, std::byte* texels) {
    const double depth = depth_at(row / (rows - 1.0));
    for (int column = 0; column < columns; ++column) {
      const auto entry = [&](double scale) {
        return static_cast<float>(
            std::min(value(cosine_at(column / (columns - 1.0)), depth * scale), 65000.0));
      };
      if (plain) {
        reinterpret_cast<float*>(texels)[column] = entry(1.0);
      } else {
        reinterpret_cast<std::uint64_t*>(texels)[column] =
            glm::packHalf4x16({entry(reddening.x), entry(reddening.y), entry(reddening.z), 0.0f});
      }
    }
  });
  return table;
}

}  // namespace volrender
