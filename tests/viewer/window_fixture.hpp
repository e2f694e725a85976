#pragma once

#include <map>

#include <gtest/gtest.h>

#include "renderer/scene/scene.hpp"
#include "tests/support/files.hpp"
#include "tests/viewer/virtual_display.hpp"

namespace volrender::test {

/// Runs the real program on a display, and works it with xdotool as a user would. Each action returns once
/// the window has handled and shown it.
class WindowTest : public testing::Test {
 protected:
  /// Writes phantom.raw, a ball with a dense bead off its centre, and scene.json, which lights it with
  /// three stars.
  void SetUp() override;

  void start(std::vector<std::string> arguments = {"scene.json"}, std::vector<std::string> environment = {});
  /// Closes the window, and returns the exit status.
  int close();
  /// What the program has printed.
  std::string log() const { return read_file(folder_ / "volrender.log"); }

  /// A line of the window's report, or "absent".
  std::string state(const std::string& name);
  /// The names of those that are wholly in the window.
  std::vector<std::string> controls();
  /// A point of a control, given as fractions of its width and height.
  glm::ivec2 place(const std::string& control, glm::dvec2 fraction = {0.5, 0.5});
  glm::ivec2 size_of(const std::string& control) { return place(control, {1, 1}) - place(control, {0, 0}); }
  void await(const std::string& name, const std::string& value);
  /// Until nothing is being read or written, and the view is exact.
  void await_rest();

  void xdotool(const std::vector<std::string>& words);
  void key(const std::string& keys) { xdotool({"key", keys}); }
  /// Types the text and presses Enter.
  void enter(const std::string& text);
  void hover(glm::ivec2 at);
  void click(glm::ivec2 at, int button = 1);
  void click(const std::string& control);
  void drag(glm::ivec2 from, glm::ivec2 by, int button = 1);
  void resize(glm::ivec2 size);
  void drop(const std::string& file);

  /// Saves with Ctrl+S, and reads scene.json back.
  Scene saved_scene();
  Picture capture(const std::string& control);
  void expect_view_to_be(const Picture& expected);
  /// The 3D view is, to the pixel, what a renderer with no window draws of the saved scene.
  void expect_view_matches_saved_scene();

  TemporaryFolder folder_;
  std::optional<VirtualDisplay> display_;
  std::optional<Child> program_;

 private:
  std::vector<std::string> move_to(glm::ivec2 at) const;
  std::string run_xdotool(std::vector<std::string> words);
  void await_report(const std::string& what, const std::function<bool()>& condition);

  std::map<std::string, std::string> report_;
  VirtualDisplay::WindowId window_ = 0;
  int pauses_ = 0;
};

/// The largest difference of any byte, or 255 if the sizes differ.
int largest_difference(const Picture& a, const Picture& b);

}  // namespace volrender::test
