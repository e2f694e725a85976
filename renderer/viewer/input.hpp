#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include <glm/vec2.hpp>

struct GLFWwindow;

namespace volrender::viewer {

/// `key` is a GLFW key; printable ones are those on the user's layout.
struct KeyPress {
  int key = 0;
  int mods = 0;
  bool repeat = false;
};

/// Hands Dear ImGui the window's events in order, one kind per frame. Left alone it samples the mouse and
/// keyboard once a frame, and so loses or misplaces quick clicks whenever frames are slow.
class Input {
 public:
  explicit Input(GLFWwindow* window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  bool pending() const { return !queue_.empty(); }
  /// Starts the GLFW back end's frame with the next events. Positions become framebuffer pixels.
  void feed();

  /// These three are of the current frame.
  const std::vector<KeyPress>& keys() const { return keys_; }
  /// The ASCII characters that the keys made.
  const std::string& typed() const { return typed_; }
  const std::vector<std::filesystem::path>& dropped() const { return dropped_; }

 private:
  enum class Kind { move, button, scroll, key, character, drop };
  struct Event {
    Kind kind = Kind::move;
    glm::dvec2 amount{0.0};
    int code = 0;
    int scancode = 0;
    int action = 0;
    int mods = 0;
    std::filesystem::path path;
  };

  static void push(GLFWwindow* window, Event event);
  void apply(const Event& event);

  GLFWwindow* window_;
  std::deque<Event> queue_;
  std::vector<KeyPress> keys_;
  std::string typed_;
  std::vector<std::filesystem::path> dropped_;
  glm::dvec2 mouse_{-1.0};
  bool buttons_[3] = {};
};

}  // namespace volrender::viewer
