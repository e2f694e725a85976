// Computes two linked rings, draws them into memory, and saves them as rings.png.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <vector>

#include <volrender/volrender.hpp>

namespace vr = volrender::api;

namespace {

constexpr int side = 96;

std::vector<float> linked_rings() {
  const auto ring = [](float a, float b, float height) {
    return 1.0F - std::hypot(std::hypot(a, b) - 24.0F, height) / 12.0F;
  };
  const auto place = [](int index) { return static_cast<float>(index % side) - 0.5F * (side - 1); };
  std::vector<float> voxels(std::size_t{side} * side * side);
  for (int i = 0; i < std::ssize(voxels); ++i) {
    const float x = place(i), y = place(i / side), z = place(i / side / side);
    voxels[i] = std::max({0.0F, ring(x - 12.0F, y, z), ring(x + 12.0F, z, y)});
  }
  return voxels;
}

}  // namespace

int main() try {
  const std::vector<float> voxels = linked_rings();
  vr::Scene scene(vr::Volume::wrap(std::span(voxels), {.dims = {side, side, side}}), 640, 480);
  scene.set("transfer.points", "[[0.2, 0.9, 0.5, 0.2, 0], [0.4, 1, 0.8, 0.5, 0.8]]");
  scene.set("background", "[0, 0, 0, 0]");

  vr::Renderer renderer;
  std::vector<std::uint8_t> rgba(std::size_t{4} * scene.width() * scene.height());
  renderer.render(scene, rgba);
  int covered = 0;
  for (std::size_t alpha = 3; alpha < rgba.size(); alpha += 4) covered += rgba[alpha] > 0 ? 1 : 0;
  std::cout << "The rings cover " << covered << " pixels, drawn on " << renderer.device_name() << '\n';

  renderer.save(scene, "rings.png");
  return covered > 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
