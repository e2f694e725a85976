#include "renderer/backend/light/diffuse_light.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/passes/direction_bins.hpp"
#include "kernels/passes/pass.hpp"
#include "renderer/scene/camera.hpp"

namespace volrender {
namespace {

using std::numbers::pi;

constexpr int all_photons = 1 << 18, rough_photons = 1 << 14;
constexpr double cell_count = 32 * 32 * 32;
/// What the heaviest photon adds to a cell that it crosses. All of them together then fit a tally.
constexpr double tally_per_cell = 1024.0;

/// Measures the bins with directions spread evenly over the sphere.
void describe_bins(glm::vec4 (&bins)[direction_bins]) {
  constexpr int count = 1 << 14;
  for (int i = 0; i < count; ++i) {
    const double z = (2.0 * i + 1.0) / count - 1.0, angle = 2.0 * pi * std::numbers::phi * i;
    const glm::vec3 direction(std::sqrt(1.0 - z * z) * glm::dvec2(std::cos(angle), std::sin(angle)), z);
    bins[scalar::direction_bin(direction)] += glm::vec4(direction, 4.0 * pi / count);
  }
  for (glm::vec4& bin : bins) bin = {glm::normalize(glm::vec3(bin)), bin.w};
}

struct Emitter {
  PhotonSource source;
  glm::dvec3 power;      ///< Of all its photons; for the dust, per unit of extinction
  double typical_power;  ///< In the brightest colour
};

std::vector<Emitter> emitters_of(const LightField& field, const MarchParams& params, double box_volume) {
  const glm::vec3 sides = field.sides();
  const glm::mat3 edges = field.to_march(glm::ivec3(1)).linear;
  double radius = 0.0;
  for (const glm::vec3 corner : {glm::vec3(1, 1, 1), {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}) {
    radius = std::max(radius, 0.5 * glm::length(edges * corner));
  }
  std::vector<Emitter> emitters;
  for (const StarSource& star : std::span(params.stars.sources, params.stars.count)) {
    const glm::dvec3 way = field.center() - star.position;
    const double distance = glm::length(way);
    PhotonSource source;
    if (distance > 0.0) source = {.axis = way / distance, .distance = static_cast<float>(distance)};
    const double sine = radius / distance;
    if (sine < 1.0) source.opening = static_cast<float>(sine * sine / (1.0 + std::sqrt(1.0 - sine * sine)));
    const glm::dvec3 power = glm::dvec3(star.intensity) * (2.0 * pi * source.opening);
    emitters.push_back({source, power, largest(power)});
  }
  const glm::dvec3 glow(params.dust.emission);
  const double area = 2.0 * glm::dot(sides, {sides.y, sides.z, sides.x});
  emitters.push_back({{.is_dust = true},
                      glow * glm::dvec3(params.dust.reddening) * (4.0 * pi * std::numbers::ln2 * box_volume),
                      largest(glow) * pi * area});
  std::erase_if(emitters, [](const Emitter& emitter) { return !(emitter.typical_power > 0.0); });
  return emitters;
}

}  // namespace

DiffuseLight::DiffuseLight(Device& device) : device_(device) { describe_bins(job_.bins); }

void DiffuseLight::lay_out(const LightField& field) {
  float edge = field.spacing();
  while (static_cast<double>(count_of(field.cells_of(edge))) > cell_count) edge *= 1.02f;
  const glm::ivec3 cells = field.cells_of(edge);
  job_.from_cells = field.to_march(cells);
  if (texture_ && texture_->size == cells) return;
  texture_.reset();
  tallies_ = device_.allocate<std::uint32_t>(count_of(cells) * tallies_per_cell);
  noisy_ = device_.make_texture(cells, TexelFormat::half4);
  texture_ = device_.make_texture(cells, TexelFormat::half4);
  job_.tallies = tallies_.get();
  job_.diffuse = *noisy_;
}

void DiffuseLight::follow_photons(const Scene& scene, const LightField& field, int photon_count,
                                  const MarchParams& params) {
  const glm::ivec3 cells = texture_->size;
  const double cell_volume = std::abs(glm::determinant(glm::dmat3(job_.from_cells.linear)));
  const double edge = largest(field.sides() / glm::vec3(cells));
  const std::vector<Emitter> emitters =
      emitters_of(field, params, cell_volume * static_cast<double>(count_of(cells)));
  light_per_exposure_ = 0.0;
  if (emitters.empty()) return;

  // By the root of the power, so that the surroundings of a faint star are not all noise.
  double all_roots = 0.0, all_power = 0.0;
  for (const Emitter& emitter : emitters) all_roots += std::sqrt(emitter.typical_power);
  std::vector<PhotonSource> sources;
  double heaviest = 0.0;
  int rows = 0;
  const auto rows_of = [&](const Emitter& emitter) {
    return std::ceil(std::sqrt(emitter.typical_power) / all_roots * photon_count / PhotonJob::row_length);
  };
  for (const Emitter& emitter : emitters)
    heaviest = std::max(heaviest, emitter.typical_power / rows_of(emitter));
  for (const Emitter& emitter : emitters) {
    rows += static_cast<int>(rows_of(emitter));
    all_power += emitter.typical_power;
    sources.push_back(emitter.source);
    sources.back().end = rows * PhotonJob::row_length;
    sources.back().weight = emitter.power / (rows_of(emitter) * heaviest) * (tally_per_cell / edge);
  }
  const Buffer<PhotonSource> on_device = device_.copy_of(sources);
  const int width = cells.x * static_cast<int>(tallies_per_cell);
  device_.run(Pass{ClearJob{tallies_.get(), width}}, {width, cells.y * cells.z, 1});
  device_.run(Pass{PhotonJob{field.grid, job_.from_cells, cells, static_cast<float>(0.5 * edge),
                             params.dust.reddening, params.dust.albedo, static_cast<float>(scene.dust.g),
                             on_device.get(), tallies_.get()}},
              {PhotonJob::row_length, rows, 1});

  // A texel of 1 is about the mean light in the box, which centres the range of half floats.
  const double texel_light = all_power / (100.0 * std::pow(largest(field.sides()), 2.0));
  const double tally_light = heaviest / PhotonJob::row_length * edge / tally_per_cell / cell_volume;
  job_.scale = static_cast<float>(tally_light / texel_light);
  // A lobe much narrower than the bins would show them.
  job_.g = static_cast<float>(std::clamp(scene.dust.g, -0.75, 0.75));
  light_per_exposure_ = texel_light / scene.exposure;
}

void DiffuseLight::update(const Scene& scene, const LightField& field, bool rough, MarchParams& params) {
  memo_.refresh({field.version, scene.stars, scene.dust, scene.step, scene.exposure > 0.0, rough}, [&] {
    lay_out(field);
    follow_photons(scene, field, rough ? rough_photons : all_photons, params);
  });
  if (light_per_exposure_ == 0.0) return;
  params.dust.diffuse = *texture_;
  params.dust.diffuse_cells_per_node = glm::vec3(texture_->size) / glm::vec3(field.grid.texture.size - 1);
  params.dust.diffuse_scale = static_cast<float>(light_per_exposure_ * scene.exposure);
}

void DiffuseLight::look_from(const Camera& camera, const MarchSpace& space) {
  if (light_per_exposure_ == 0.0) return;
  job_.eye = camera.projection == Projection::perspective
                 ? glm::normalize(glm::dvec4(space.from_world(camera.position), 1.0))
                 : glm::dvec4(-basis_of(camera).forward, 0.0);
  device_.run(Pass{job_}, texture_->size);
  device_.run(Pass{ShrinkJob{*noisy_, *texture_}}, texture_->size);
}

}  // namespace volrender
