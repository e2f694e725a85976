#include "tests/nebula/benchmarks.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <glm/glm.hpp>

#include "renderer/backend/quality.hpp"

namespace volrender::test {
namespace {

using std::numbers::pi;

Problem dust_problem(Volume volume, const glm::dvec3& size, const glm::dvec3& center, const Dust& dust) {
  const glm::dvec3 spacing = size / glm::dvec3(volume.dims);
  for (int axis = 0; axis < 3; ++axis) volume.geometry.axes[axis][axis] = spacing[axis];
  volume.geometry.origin = center - 0.5 * (size - spacing);
  const Camera camera{.position = center + glm::dvec3(0.0, 0.0, 2.0 * glm::length(size)),
                      .target = center,
                      .projection = Projection::orthographic,
                      .height = size.y};
  return {std::make_shared<Volume>(std::move(volume)),
          {.mode = Mode::nebula,
           .lighting = Lighting::stars,
           .dust = dust,
           .camera = camera,
           .stop_opacity = 1.0,
           .size = {40, 40}}};
}

}  // namespace

Problem solved_by(Problem problem, Method method, int samples) {
  problem.scene.samples = samples;
  problem.scene.lighting = method == Method::traced ? Lighting::traced : Lighting::stars;
  if (method != Method::traced) problem.scene.scattering = static_cast<Scattering>(method);
  return problem;
}

Problem dust_box(const glm::ivec3& dims, const glm::dvec3& size, const glm::dvec3& center, const Dust& dust) {
  return dust_problem(make_volume(dims, std::vector<float>(std::size_t{1} * dims.x * dims.y * dims.z, 1.0f)),
                      size, center, dust);
}

Problem dust_sphere(double depth) {
  constexpr int side = 48;
  constexpr double size = 2.2, voxel = size / side;
  std::vector<float> values;
  for (int i = 0; i < side * side * side; ++i) {
    const double radius =
        glm::length((glm::dvec3(i % side, i / side % side, i / (side * side)) + 0.5) * voxel - 0.5 * size);
    values.push_back(static_cast<float>(std::clamp((1.0 - radius) / voxel + 0.5, 0.0, 1.0)));
  }
  Problem sphere =
      dust_problem(make_volume(glm::ivec3(side), std::move(values)), glm::dvec3(size), {}, {depth});
  sphere.scene.stars = {Star{}};
  sphere.scene.size = {41, 41};
  sphere.scene.camera.height = 2.05;
  return sphere;
}

std::array<glm::dvec3, 3> sphere_radiances(Renderer& renderer, const Problem& sphere) {
  // Only the middle row, which is all that a path tracer has time for.
  const auto row =
      linear_frame(renderer, sphere.volume, sphere.scene, {.region = PixelRegion{{5, 20}, {31, 1}}});
  const auto at = [&](int pixels) { return 0.5 * glm::dvec3(row[15 - pixels] + row[15 + pixels]); };
  return {at(2), at(10), at(15)};
}

glm::dvec4 sum_of_frame(Renderer& renderer, const Problem& problem, const DrawOptions& options) {
  glm::dvec4 sum(0.0);
  for (const glm::vec4& pixel : linear_frame(renderer, problem.volume, problem.scene, options)) sum += pixel;
  return sum;
}

Problem trust_slab() {
  Problem slab = dust_box({40, 40, 12}, {10.0, 10.0, 3.0}, {0.0, 0.0, -3.5}, {0.9984 / 3.0, 0.5447, 0.4279});
  slab.scene.stars = {{.position = {0.0, 0.0, 4.0}}};
  return slab;
}

std::array<double, 3> trust_fluxes(Renderer& renderer, Problem slab) {
  const auto flux_towards = [&](const glm::dvec3& eye) {
    slab.scene.camera.position = slab.scene.camera.target + 30.0 * eye;
    constexpr double pixel_area = 0.25 * 0.25;
    return sum_of_frame(renderer, slab).y * pixel_area * 4.0 * pi;
  };
  return {flux_towards({0.0, 0.0, 1.0}), flux_towards({1.0, 0.0, 0.0}), flux_towards({0.0, 0.0, -1.0})};
}

SlabShares traced_slab_shares(Renderer& renderer, const SlabAnswer& slab, int samples) {
  Problem problem = solved_by(dust_box({2, 2, 2}, {100.0, 100.0, 1.0}, {}, {slab.depth, slab.albedo, slab.g}),
                              Method::traced, samples);
  constexpr double distance = 1e5;
  problem.scene.stars = {{.position = {0.0, 0.0, distance}, .luminosity = 4.0 * pi * distance * distance}};
  problem.scene.size = {16, 16};
  problem.scene.camera.height = 0.1;
  int view = 0;
  const auto mean_at = [&](double cosine) {
    problem.scene.camera.position = 200.0 * glm::dvec3(std::sqrt(1.0 - cosine * cosine), 0.0, cosine);
    // Other pixels have other random numbers.
    return sum_of_frame(renderer, problem, {.region = PixelRegion{{0, 16 * view++}, {16, 16}}}) / 256.0;
  };
  problem.scene.size.y *= 16;
  // Gauss and Legendre's rule, from -1 to 1.
  constexpr std::pair<double, double> rule[] = {
      {0.2386191861, 0.4679139346}, {0.6612093865, 0.3607615730}, {0.9324695142, 0.1713244924}};
  SlabShares shares{0.0, 1.0 - mean_at(1.0).w};
  for (const auto& [node, weight] : rule) {
    for (const double root : {0.5 - 0.5 * node, 0.5 + 0.5 * node}) {
      const double cosine = 1.0 - root * root;  // Crowds the nodes into the forward peak
      shares.reflected += 2.0 * pi * weight * root * cosine * mean_at(cosine).y;
      shares.transmitted += 2.0 * pi * weight * root * cosine * mean_at(-cosine).y;
    }
  }
  return shares;
}

}  // namespace volrender::test
