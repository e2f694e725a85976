#pragma once

#include <memory>
#include <optional>
#include <string>

#include "renderer/viewer/input.hpp"
#include "renderer/volume/error.hpp"

namespace volrender::viewer {

/// No window can be opened. The text gives the reason, such as "no display was found".
class NoDisplay : public Error {
 public:
  using Error::Error;
};

/// In points.
inline constexpr glm::vec2 smallest_window{640, 420};

/// A GLFW window with its OpenGL and Dear ImGui contexts.
class Window {
 public:
  /// `size` is at a content scale of 1, and is reduced to fit the screen. Throws NoDisplay.
  explicit Window(glm::ivec2 size);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  Input& input() { return *input_; }
  /// Pixels to a point of the interface.
  float scale() const;
  bool closing() const;
  bool minimised() const;
  void close();
  void set_title(const std::string& title);

  /// Sleeps until there is an event, `wake` is called or the time is up.
  static void wait(std::optional<double> seconds);
  /// For any thread.
  static void wake();

  void begin_frame();
  void clear();
  /// Draws the interface over whatever was drawn since `clear`, and shows the result.
  void present();

 private:
  struct Library {
    Library();
    ~Library();
  };

  Library library_;
  GLFWwindow* window_ = nullptr;  ///< Goes with the library
  std::unique_ptr<Input> input_;
  std::string title_;
};

}  // namespace volrender::viewer
