#include "tests/viewer/window_fixture.hpp"

#include <algorithm>
#include <sstream>

#include <glm/geometric.hpp>

#include "renderer/backend/renderer.hpp"
#include "renderer/output/input.hpp"

namespace volrender::test {
namespace {

constexpr int side = 24;

std::string phantom() {
  std::string voxels;
  for (int i = 0; i < side * side * side; ++i) {
    const glm::dvec3 at(glm::ivec3(i % side, i / side % side, i / side / side));
    const double ball = 140 - 12 * glm::distance(at, glm::dvec3(11.5));
    const double bead = 250 - 50 * glm::distance(at, glm::dvec3(18, 17, 16));
    voxels += static_cast<char>(static_cast<int>(std::max({ball, bead, 0.0})));
  }
  return voxels;
}

}  // namespace

int largest_difference(const Picture& a, const Picture& b) {
  if (a.size != b.size) return 255;
  int largest = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i)
    largest = std::max(largest, std::abs(a.rgba[i] - b.rgba[i]));
  return largest;
}

void WindowTest::SetUp() {
  if (!VirtualDisplay::available()) GTEST_SKIP() << "needs Xvfb";
  display_.emplace(folder_.path());
  write_file(folder_ / "phantom.raw", phantom());
  write_file(folder_ / "phantom.nhdr",
             "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 24 24 24\nspace: LPS\nencoding: raw\n"
             "space directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (0,0,0)\ndata file: phantom.raw\n");
  write_file(folder_ / "scene.json", R"({
    "volume": "phantom.nhdr", "mode": "composite", "lighting": "stars", "size": [400, 300], "step": 1,
    "transfer": {"unit_distance": 1, "points": [[30, 1, 0.4, 0.2, 0], [120, 1, 1, 0.6, 0.5], [220, 0.4, 0.7, 1, 0.6]]},
    "camera": {"position": [61.5, -58.5, 46.5], "target": [11.5, 11.5, 11.5], "up": [0, 0, 1], "fov": 30},
    "stars": [{"position": [28, 14, 24], "luminosity": 1}, {"position": [0, -4, 22], "luminosity": 1},
              {"position": [22, -6, 0], "luminosity": 1}],
    "annotations": {"scale_bar": false, "color_bar": false, "orientation_marker": false}})");
}

void WindowTest::start(std::vector<std::string> arguments, std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), built_path("volrender").string());
  environment.push_back("DISPLAY=" + display_->name());
  environment.emplace_back("XDG_SESSION_TYPE=x11");  // Or GLFW 3.4 would go to the user's Wayland desktop
  environment.push_back("VOLRENDER_WINDOW_REPORT=" + (folder_ / "report").string());
  environment.push_back("XDG_STATE_HOME=" + (folder_ / "state").string());
  environment.push_back("XDG_CACHE_HOME=" + (folder_ / "cache").string());
  write_file(folder_ / "report", "");
  pauses_ = 0;
  program_.emplace(arguments, environment, folder_.path(), folder_ / "volrender.log");
  await("settled", "true");
  window_ = std::stoul(run_xdotool({"search", "--onlyvisible", "--pid", std::to_string(program_->id())}));
  hover({5, 5});
  if (!state("volume").empty()) await_rest();
}

int WindowTest::close() {
  display_->close(window_);
  wait_until("the program to end", [&] { return program_->status().has_value(); });
  return program_->wait();
}

void WindowTest::await_report(const std::string& what, const std::function<bool()>& condition) {
  wait_until(what, [&] {
    if (program_->status()) throw std::runtime_error("the program ended early:\n" + log());
    report_.clear();
    std::istringstream lines(read_file(folder_ / "report"));
    for (std::string name, value; std::getline(lines, name, '\t') && std::getline(lines, value);) {
      report_[name] = value;
    }
    if (!report_["failure"].empty()) throw std::runtime_error("the view failed: " + report_["failure"]);
    return condition();
  });
}

std::string WindowTest::state(const std::string& name) {
  return report_.contains(name) ? report_[name] : "absent";
}

void WindowTest::await(const std::string& name, const std::string& value) {
  await_report(name + " to be " + value, [&] { return state(name) == value; });
}

void WindowTest::await_rest() {
  await_report("rest", [&] {
    return state("busy") == "false" && state("exact") == "true" && state("settled") == "true";
  });
}

std::vector<std::string> WindowTest::controls() {
  const glm::ivec2 corner = place("Status bar", {1, 1});
  std::vector<std::string> names;
  for (const auto& [name, value] : report_) {
    glm::ivec2 low;
    glm::ivec2 high;
    if (!name.starts_with('@') || !(std::istringstream(value) >> low.x >> low.y >> high.x >> high.y))
      continue;
    if (low.x >= 0 && low.y >= 0 && high.x <= corner.x && high.y <= corner.y) names.push_back(name.substr(1));
  }
  return names;
}

glm::ivec2 WindowTest::place(const std::string& control, glm::dvec2 fraction) {
  await_report(control, [&] { return report_.contains("@" + control); });
  glm::dvec2 low;
  glm::dvec2 high;
  std::istringstream(state("@" + control)) >> low.x >> low.y >> high.x >> high.y;
  return low + fraction * (high - low);
}

std::string WindowTest::run_xdotool(std::vector<std::string> words) {
  words.insert(words.begin(), "xdotool");
  const int status =
      Child(words, {"DISPLAY=" + display_->name()}, folder_.path(), folder_ / "xdotool.log").wait();
  std::string output = read_file(folder_ / "xdotool.log");
  if (status != 0) throw std::runtime_error("xdotool " + words[1] + " failed: " + output + log());
  return output;
}

void WindowTest::xdotool(const std::vector<std::string>& words) {
  run_xdotool(words);
  run_xdotool({"key", "Pause"});
  await("pauses", std::to_string(++pauses_));
}

std::vector<std::string> WindowTest::move_to(glm::ivec2 at) const {
  return {"mousemove", "--window", std::to_string(window_), std::to_string(at.x), std::to_string(at.y)};
}

void WindowTest::enter(const std::string& text) { xdotool({"type", "--delay", "0", text + "\r"}); }
void WindowTest::hover(glm::ivec2 at) { xdotool(move_to(at)); }

void WindowTest::click(glm::ivec2 at, int button) { drag(at, {0, 0}, button); }

void WindowTest::click(const std::string& control) {
  const glm::ivec2 at = place(control);
  if (at.y > place("Status bar", {0, 0}).y) throw std::runtime_error(control + " is scrolled out of sight");
  click(at);
}

void WindowTest::drag(glm::ivec2 from, glm::ivec2 by, int button) {
  std::vector<std::string> words = move_to(from);
  words.insert(words.end(), {"mousedown", std::to_string(button)});
  for (const std::string& word : move_to(from + by)) words.push_back(word);
  words.insert(words.end(), {"mouseup", std::to_string(button)});
  xdotool(words);
}

void WindowTest::resize(glm::ivec2 size) {
  hover({5, 5});
  xdotool({"windowsize", std::to_string(window_), std::to_string(size.x), std::to_string(size.y)});
}

void WindowTest::drop(const std::string& file) {
  display_->drop(window_, folder_ / file);
  hover({5, 5});
}

Scene WindowTest::saved_scene() {
  key("ctrl+s");
  EXPECT_EQ(state("modified"), "false") << state("notice");
  key("Escape");
  return open_input(folder_ / "scene.json").scene;
}

Picture WindowTest::capture(const std::string& control) {
  return display_->capture(window_, place(control, {0, 0}), size_of(control));
}

void WindowTest::expect_view_matches_saved_scene() {
  const Scene scene = saved_scene();
  Renderer renderer;
  renderer.draw(open_input(folder_ / "scene.json").volume, scene);
  Picture expected{scene.size, std::vector<std::uint8_t>(std::size_t{4} * scene.size.x * scene.size.y)};
  renderer.read(expected.rgba);
  EXPECT_GT(std::ranges::count_if(expected.rgba, [](int byte) { return byte > 40 && byte < 255; }), 3000);

  hover(place("Look tab"));
  xdotool({"key", "h"});
  expect_view_to_be(expected);
  key("h");
}

void WindowTest::expect_view_to_be(const Picture& expected) {
  await_rest();
  // A driver may show a swapped buffer a little later. Variants and blending may differ by one level.
  EXPECT_NO_THROW(
      wait_until("the view to match", [&] { return largest_difference(capture("View"), expected) <= 1; }));
}

}  // namespace volrender::test
