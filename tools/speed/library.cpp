// Times each call of the library on each back end, as a program that uses it would see them.

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

#include <fmt/core.h>
#if VOLRENDER_HAS_CUDA
#include "renderer/bench/gpu.hpp"
#endif

#include "include/volrender/volrender.hpp"

namespace {

namespace vr = volrender::api;

constexpr int width = 1920;
constexpr int height = 1080;
constexpr std::size_t numbers = std::size_t{4} * width * height;

/// Prints the median of some rounds.
void report(const char* what, int rounds, const std::function<void()>& call) {
  std::vector<double> times_ms;
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    call();
    times_ms.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(times_ms);
  fmt::print("  {:<32}{:9.2f} ms\n", what, times_ms[rounds / 2]);
}

void time_frames(vr::Renderer& renderer, vr::Scene scene) {
  constexpr int rounds = 3;
  std::vector<std::uint8_t> bytes(numbers);
  std::vector<float> floats(numbers);
  const auto time_edit = [&](const char* what, const std::function<void()>& edit) {
    report(what, rounds, [&] {
      edit();
      renderer.render(scene, bytes);
    });
  };
  fmt::print(" {}\n", renderer.device_name());
  report("first render", 1, [&] { renderer.render(scene, bytes); });
  report("render to bytes", rounds, [&] { renderer.render(scene, bytes); });
  report("render to floats", rounds, [&] { renderer.render(scene, floats); });
#if VOLRENDER_HAS_CUDA
  if (renderer.uses_cuda()) {
    void* memory = nullptr;
    volrender::check_cuda(cudaMalloc(&memory, numbers), "allocate a picture");
    report("render_to_device", rounds,
           [&] { renderer.render_to_device(scene, std::span(static_cast<std::uint8_t*>(memory), numbers)); });
    cudaFree(memory);
  }
#endif
  time_edit("orbit, render", [&] { scene.orbit(10.0); });
  double density = 1.0;
  time_edit("set density, render", [&] { scene.set("density", fmt::format("{}", density *= 0.99)); });
  const auto picture = std::filesystem::temp_directory_path() / fmt::format("volrender-{}.png", getpid());
  report("save as PNG", rounds, [&] { renderer.save(scene, picture); });
  std::filesystem::remove(picture);
}

void time_volume(const char* path) {
  fmt::print("{}\n", path);
  std::optional<vr::Volume> volume;
  std::optional<vr::Scene> scene;
  std::optional<vr::Renderer> renderer;
  report("Volume::load", 1, [&] { volume = vr::Volume::load(path); });
  report("Scene", 1, [&] { scene.emplace(volume.value(), width, height); });
  report("Renderer", 1, [&] { renderer.emplace(); });
  time_frames(renderer.value(), scene.value());
  if (renderer.value().uses_cuda()) time_frames(renderer.emplace(vr::Device{.cuda = false}), scene.value());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) {
    std::fputs("usage: volrender-library-speed VOLUME...\n", stderr);
    return 2;
  }
  try {
    std::for_each(argv + 1, argv + argc, time_volume);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
