#include "tests/cli/program.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>

#include "renderer/backend/renderer.hpp"
#include "renderer/output/png.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {

Program::Program() {
  write_nrrd("balls.nrrd", phantom({24, 20, 16}, three_balls));
  write("slab_20x20x20_uint8.raw", std::string(8000, '\1'));
  write("slab.json", R"({"volume": "slab_20x20x20_uint8.raw", "lighting": "none", "size": [8, 6],
      "transfer": {"unit_distance": 20, "points": [[0, 1, 1, 1, 0.632120559]]}, "background": [0, 0, 0, 0],
      "camera": {"position": [9.5, 9.5, 100], "target": [9.5, 9.5, 9.5], "up": [0, 1, 0], "height": 10}})");
}

Outcome Program::run(const std::string& script) const {
  std::string text =
      fmt::format(R"(cd "{0}"; exec </dev/null >"{1}/out" 2>"{1}/err"; unset DISPLAY WAYLAND_DISPLAY
export XDG_CACHE_HOME="{1}" XDG_RUNTIME_DIR="{1}" PATH="{2}:$PATH"
{3}
exit)",
                  folder.path().string(), home_.path().string(), built_path(".").string(), script);
  char shell[] = "bash";
  char option[] = "-c";
  char* const arguments[] = {shell, option, text.data(), nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, shell, nullptr, nullptr, arguments, environ) != 0 ||
      waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) {
    throw std::runtime_error("cannot run " + script);
  }
  return {WEXITSTATUS(status), read_file(home_ / "out"), read_file(home_ / "err")};
}

std::string Program::succeed(const std::string& script) const {
  const Outcome outcome = run("set -e -o pipefail\n" + script);
  EXPECT_EQ(outcome.status, 0) << script << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

void Program::expect_failure(const std::string& script, int status, const std::string& words) const {
  SCOPED_TRACE(script);
  const Outcome outcome = run(script);
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  const std::string last_line = outcome.err.substr(outcome.err.rfind('\n', outcome.err.size() - 2) + 1);
  EXPECT_THAT(last_line, testing::AllOf(testing::StartsWith("volrender: "), testing::HasSubstr(words)));
}

Picture Program::draw(const std::string& arguments) const {
  succeed(fmt::format("rm -f drawn.png; volrender {} --backend {} -o drawn.png", arguments, backend));
  return picture("drawn.png");
}

std::vector<glm::vec4> Program::draw_linear(const std::string& arguments) const {
  succeed(fmt::format("rm -f drawn.npy; volrender {} --backend {} -o drawn.npy", arguments, backend));
  const std::string file = read("drawn.npy");
  const std::string_view bytes = std::string_view(file).substr(file.find('\n', 10) + 1);
  std::vector<glm::vec4> pixels(bytes.size() / sizeof(glm::vec4));
  std::memcpy(&pixels.at(0).x, bytes.data(), pixels.size() * sizeof(glm::vec4));
  return pixels;
}

nlohmann::json Program::scene_of(const std::string& arguments) const {
  succeed(fmt::format("rm -f complete.json; volrender {} --save-scene complete.json", arguments));
  return nlohmann::json::parse(read("complete.json"));
}

void Program::write_nrrd(const std::string& name, const Volume& volume,
                         const std::string& more_header) const {
  const bool series = volume.frames > 1;
  write(name,
        fmt::format(
            "NRRD0004\ntype: float\ndimension: {}\nsizes: {} {} {}{}\nendian: little\nencoding: raw\n{}\n",
            series ? 4 : 3, volume.dims.x, volume.dims.y, volume.dims.z,
            series ? fmt::format(" {}\nkinds: domain domain domain time", volume.frames) : "", more_header) +
            std::string(reinterpret_cast<const char*>(volume.voxels.get()), volume.size_bytes()));
}

Picture Program::picture(const std::string& name) const { return read_picture(folder / name); }

std::vector<std::string> Program::files() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

void ProgramOnBackend::SetUp() {
  backend = GetParam();
  if (backend == "cpu") return;
  static const std::string why_not_cuda = Renderer().device().why_not_cuda;
  if (why_not_cuda.empty()) return;
  ASSERT_EQ(std::getenv("VOLRENDER_REQUIRE_CUDA"), nullptr) << why_not_cuda;
  GTEST_SKIP() << why_not_cuda;
}

INSTANTIATE_TEST_SUITE_P(Backends, ProgramOnBackend, testing::Values("cpu", "cuda"),
                         [](const auto& each) { return each.param; });

glm::ivec4 pixel_at(const Picture& picture, int x, int y) {
  const std::uint8_t* rgba = picture.pixel(x, y);
  return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

double share_covered(const Picture& picture) {
  double covered = 0.0;
  for (std::size_t i = 0; i < picture.rgba.size(); i += 4) {
    int most = 0;
    for (int c = 0; c < 4; ++c) most = std::max(most, std::abs(picture.rgba[i + c] - picture.rgba[c]));
    covered += most > 16 ? 1.0 : 0.0;
  }
  return covered / picture.size.x / picture.size.y;
}

}  // namespace volrender::test
