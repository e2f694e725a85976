// Prints the figures of docs/nebula.md. Usage: nebula_figures [SCENE OF A SCAN]

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "renderer/backend/quality.hpp"
#include "renderer/output/input.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "tests/nebula/benchmarks.hpp"

namespace volrender::test {
namespace {

constexpr glm::ivec2 picture_size{1920, 1080};

/// Keeps the error that is furthest from 0.
struct WorstError {
  double percent = 0.0;

  void add(double found, double wanted) {
    const double error = 100.0 * (found / wanted - 1.0);
    if (std::abs(error) > std::abs(percent)) percent = error;
  }
};

void print_errors(Renderer& renderer, Method method) {
  WorstError single, all_orders, trust;
  for (const SphereAnswer& answer : sphere_answers) {
    const auto found = sphere_radiances(renderer, solved_by(dust_sphere(answer.depth), method, 1 << 15));
    for (int i = 0; i < 3; ++i) {
      single.add(found[i].y, answer.single[i]);
      all_orders.add(found[i].y, answer.single[i] * answer.all_over_single[i]);
    }
  }
  const auto fluxes = trust_fluxes(renderer, solved_by(trust_slab(), method, 1024));
  for (int i = 0; i < 3; ++i) trust.add(fluxes[i], trust_answers[i]);
  fmt::print("  sphere {:+.1f}%, TRUST {:+.1f}%", all_orders.percent, trust.percent);
  if (method == Method::single) fmt::print(", closed form {:+.1f}%", single.percent);
  if (method != Method::traced) return;
  WorstError slabs;
  for (const SlabAnswer& slab : slab_answers) {
    const SlabShares found = traced_slab_shares(renderer, slab, 1024);
    slabs.add(found.transmitted, slab.shares.transmitted);
    if (slab.shares.reflected > 0.0) slabs.add(found.reflected, slab.shares.reflected);
  }
  fmt::print(", van de Hulst {:+.1f}%", slabs.percent);
}

void print_times(Renderer& renderer, Problem nebula) {
  constexpr int views = 8;
  renderer.draw(nebula.volume, nebula.scene);
  double frame_ms = 0.0, move_ms = 0.0;
  for (int view = 0; view < views; ++view) {
    nebula.scene.camera = orbit(nebula.scene.camera, 360.0 / views, 0.0);
    nebula.scene.stars[0].position.x += 0.001;
    const FrameStats stats = renderer.draw(nebula.volume, nebula.scene);
    frame_ms += stats.kernel_ms / views;
    move_ms += stats.prepare_ms / views;
  }
  fmt::print("\n  a frame {:.2f} ms, and {:.2f} ms more when a star moves\n", frame_ms, move_ms);
  if (is_traced(nebula.scene)) return;
  fmt::print(
      "  {:.1f} dB from the baseline\n",
      covered_psnr_db(nebula.scene, linear_frame(renderer, nebula.volume, nebula.scene),
                      linear_frame(renderer, nebula.volume, nebula.scene, {.variant = {Style::baseline}})));
}

void print_convergence(Renderer& renderer, const std::filesystem::path& path) {
  OpenedInput scan = open_input(path, {.size = picture_size});
  set_lighting(scan.scene, *scan.volume, Lighting::traced);
  scan.scene.samples = 2048;
  const std::vector<glm::vec4> converged = linear_frame(renderer, scan.volume, scan.scene);
  std::vector<glm::vec4> pixels(converged.size());
  for (const int samples : {16, 64, 256}) {
    scan.scene.samples = samples;
    const double ms = renderer.draw(scan.volume, scan.scene, {.format = PixelFormat::linear}).kernel_ms;
    renderer.read(pixels);
    fmt::print("scan, {} paths: {:.0f} ms, {:.1f} dB\n", samples, ms,
               covered_psnr_db(scan.scene, pixels, converged));
  }
}

void print_figures(const char* scan) {
  Renderer renderer;
  fmt::print("{}\n", renderer.device().name);
  const OpenedInput nebula = open_input(example_path("nebula"), {.size = picture_size});
  constexpr const char* names[] = {"single", "multiresolution", "multiple",
                                   "traced, timed at one path a pixel"};
  for (const Method method : {Method::single, Method::multiresolution, Method::multiple, Method::traced}) {
    fmt::print("{}\n", names[static_cast<int>(method)]);
    print_errors(renderer, method);
    print_times(renderer, solved_by({nebula.volume, nebula.scene}, method, 1));
    std::fflush(stdout);
  }
  if (scan != nullptr) print_convergence(renderer, scan);
}

}  // namespace
}  // namespace volrender::test

int main(int count, char** arguments) try {
  volrender::test::print_figures(count > 1 ? arguments[1] : nullptr);
} catch (const std::exception& error) {
  std::fprintf(stderr, "nebula_figures: %s\n", error.what());
  return 1;
}
