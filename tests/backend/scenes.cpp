#include "tests/backend/scenes.hpp"

#include <algorithm>

#include <random>

#include <glm/geometric.hpp>

#include "renderer/scene/exposure.hpp"
#include "renderer/scene/stars.hpp"

namespace volrender::test {

Volume constant_volume(const glm::ivec3& dims, const glm::dvec3& spacing) {
  return volume_by_index<std::uint8_t>(
      dims, [](int, int, int) { return 100.0; }, spacing);
}

Volume ct_phantom(int side) {
  std::minstd_rand random(7);  // NOLINT(bugprone-random-generator-seed): the same phantom every time
  const auto edge = [](double voxels) { return 0.5 + 0.5 * std::tanh(voxels); };
  return volume_by_index<std::int16_t>({side, side + 3, side - 5}, [&](int x, int y, int z) {
    const double px = x - 0.52 * side, py = (y - 0.5 * side) * 0.9, pz = (z - 0.42 * side) * 1.1;
    const double depth = 0.42 * side - std::sqrt(px * px + py * py + pz * pz);
    const double holes = edge(2.0 * (std::sin(0.4 * x) + std::sin(0.3 * y) + std::sin(0.35 * z) + 0.8));
    const double skull = edge(depth - 3.0) * edge(6.0 - depth) * holes;
    const double speck = x % 11 == 3 && y % 13 == 5 && z % 7 == 2 ? 1500.0 : 0.0;
    return -1000.0 + (1040.0 + speck) * edge(depth) + 1200.0 * skull + static_cast<double>(random() % 21) -
           10.0;
  });
}

Scene scene_of(const Volume& volume, std::vector<TransferPoint> points, const glm::dvec3& side) {
  Scene scene;
  scene.transfers = {{.points = std::move(points)}};
  const bool from_y = side.x == 0.0 && side.z == 0.0;
  scene.camera = {.position = volume.center() + glm::normalize(side) * (4.0 * volume.radius()),
                  .target = volume.center(),
                  .up = from_y ? glm::dvec3(0.0, 0.0, 1.0) : glm::dvec3(0.0, 1.0, 0.0),
                  .projection = Projection::orthographic,
                  .height = 2.0 * volume.radius()};
  scene.stop_opacity = 1.0;
  scene.size = {65, 65};
  return scene;
}

Scene haze_of(const Volume& volume, double extinction, const glm::dvec3& side) {
  return scene_of(volume, {{0.0, glm::dvec3(1.0), opacity_of(extinction)}}, side);
}

std::vector<NamedScene> ct_scenes(const Volume& volume) {
  constexpr glm::dvec3 ivory{1.0, 0.9, 0.8}, flesh{0.9, 0.4, 0.3}, blue{0.2, 0.4, 1.0};
  const std::vector<TransferPoint> bone{{250, ivory, 0.0}, {700, ivory, 0.8}};
  const std::vector<TransferPoint> layers{
      {-530, flesh, 0.0}, {-370, flesh, 0.02}, {190, flesh, 0.02}, {640, ivory, 0.15}};
  const std::vector<TransferPoint> haze{{-1024, blue, 0.005}, {2000, ivory, 0.03}};
  const std::vector<TransferPoint> ramp{{-1100, blue, 1.0}, {2000, ivory, 1.0}};

  std::vector<NamedScene> scenes;
  const auto add = [&](const std::string& name, const std::vector<TransferPoint>& points, Mode mode,
                       Lighting lighting) -> Scene& {
    Scene scene = scene_of(volume, points, {0.6, 0.35, 0.7});
    scene.camera.projection = Projection::perspective;
    scene.size = {131, 97};
    scene.stop_opacity = 0.99;
    scene.mode = mode;
    scene.lighting = lighting;
    scene.material.specular = 0.2;
    scene.iso_value = 400.0;
    scene.stars = star_rig(volume, scene.camera, 5);
    scene.stars.back().position = volume.center() + 0.2 * volume.radius();
    scene.stars.back().luminosity *= 0.1;
    scene.exposure = default_exposure(scene, volume);
    scene.scattering = Scattering::single;
    scene.dust.extinction = 3e-4;
    return scenes.emplace_back(name, scene).scene;
  };
  for (const auto& [suffix, lighting] :
       {std::pair{"", Lighting::none}, {" headlit", Lighting::headlight}, {" starlit", Lighting::stars}}) {
    add(std::string("bone") + suffix, bone, Mode::composite, lighting);
    add(std::string("layers") + suffix, layers, Mode::composite, lighting);
    add(std::string("haze") + suffix, haze, Mode::composite, lighting);
    add(std::string("iso") + suffix, bone, Mode::iso, lighting);
    add(std::string("two channels") + suffix, bone, Mode::composite, lighting)
        .transfers.push_back({.points = haze});
  }
  add("mip", ramp, Mode::mip, Lighting::none);
  add("minip", ramp, Mode::minip, Lighting::none).crop = {glm::dvec3(0.2), glm::dvec3(0.8)};
  add("average", ramp, Mode::average, Lighting::none);
  add("nebula", ramp, Mode::nebula, Lighting::stars).stop_opacity = 1.0;
  add("cropped", layers, Mode::composite, Lighting::headlight).crop = {{0.1, 0.0, 0.3}, {0.63, 0.9, 0.71}};
  Scene& wedge = add("wedge", layers, Mode::composite, Lighting::stars);
  wedge.clip_planes = {{volume.center(), {1.0, 0.2, 0.0}}, {volume.center(), {0.0, -0.1, 1.0}}};
  wedge.cutaway = true;
  Scene& inside = add("inside", layers, Mode::composite, Lighting::headlight);
  inside.camera.position = volume.center() + glm::dvec3(2.0, 3.0, 5.0);
  inside.camera.fov_degrees = 100.0;
  add("nearest", layers, Mode::composite, Lighting::none).interpolation = Interpolation::nearest;
  add("faded", layers, Mode::composite, Lighting::none).transfers[0].gradient_opacity = {20.0, 200.0};
  add("shell", {{100, blue, 0.0}, {130, ivory, 0.9}, {160, flesh, 0.0}}, Mode::composite,
      Lighting::headlight);
  add("long steps", layers, Mode::composite, Lighting::none).step = 2.5;
  add("short steps", layers, Mode::composite, Lighting::none).step = 0.11;
  return scenes;
}

}  // namespace volrender::test
