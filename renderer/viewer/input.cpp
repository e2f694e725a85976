#include "renderer/viewer/input.hpp"

#include <algorithm>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>

namespace volrender::viewer {
namespace {

/// GLFW names keys by their place on a US keyboard, but Ctrl+Z should be the key marked Z.
int key_on_layout(int key, int scancode) {
  const char* name = glfwGetKeyName(key, scancode);
  // French keyboards have their digits on Shift, and scripts other than Latin have no keys of GLFW's.
  const bool by_place = name == nullptr || (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) ||
                        static_cast<unsigned char>(name[0]) > 127;
  if (by_place) return key;
  // GLFW's printable keys have the codes of ASCII, with capital letters.
  return name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : name[0];
}

}  // namespace

Input::Input(GLFWwindow* window) : window_(window) {
  glfwSetWindowUserPointer(window, this);
  glfwGetCursorPos(window, &mouse_.x, &mouse_.y);
  glfwSetCursorEnterCallback(window, ImGui_ImplGlfw_CursorEnterCallback);
  glfwSetCursorPosCallback(window, [](GLFWwindow* w, double x, double y) {
    push(w, {.kind = Kind::move, .amount = {x, y}});
  });
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int) {
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) push(w, {.kind = Kind::button, .code = button, .action = action});
  });
  glfwSetScrollCallback(window, [](GLFWwindow* w, double x, double y) {
    push(w, {.kind = Kind::scroll, .amount = {x, y}});
  });
  glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int scancode, int action, int mods) {
    push(w, {.kind = Kind::key, .code = key, .scancode = scancode, .action = action, .mods = mods});
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned character) {
    push(w, {.kind = Kind::character, .code = static_cast<int>(character)});
  });
  glfwSetDropCallback(window, [](GLFWwindow* w, int count, const char** paths) {
    // Several files at once are the slices of their folder.
    if (count == 0) return;
    const std::filesystem::path first = paths[0];
    push(w, {.kind = Kind::drop, .path = count == 1 ? first : first.parent_path()});
  });
}

void Input::push(GLFWwindow* window, Event event) {
  static_cast<Input*>(glfwGetWindowUserPointer(window))->queue_.push_back(std::move(event));
}

void Input::apply(const Event& event) {
  switch (event.kind) {
    case Kind::move:
      mouse_ = event.amount;
      break;
    case Kind::button:
      buttons_[event.code] = event.action == GLFW_PRESS;
      break;
    case Kind::scroll:
      ImGui_ImplGlfw_ScrollCallback(window_, event.amount.x, event.amount.y);
      break;
    case Kind::key:
      ImGui_ImplGlfw_KeyCallback(window_, event.code, event.scancode, event.action, event.mods);
      if (event.action != GLFW_RELEASE) {
        keys_.push_back({key_on_layout(event.code, event.scancode), event.mods, event.action == GLFW_REPEAT});
      }
      break;
    case Kind::character:
      ImGui_ImplGlfw_CharCallback(window_, static_cast<unsigned>(event.code));
      if (event.code < 128) typed_ += static_cast<char>(event.code);
      break;
    case Kind::drop:
      dropped_.push_back(event.path);
      break;
  }
}

void Input::feed() {
  keys_.clear();
  typed_.clear();
  dropped_.clear();
  while (!queue_.empty()) {
    const Kind kind = queue_.front().kind;
    apply(queue_.front());
    queue_.pop_front();
    if (kind == Kind::button || kind == Kind::key || queue_.empty() || queue_.front().kind != kind) break;
  }
  ImGui_ImplGlfw_NewFrame();

  ImGuiIO& io = ImGui::GetIO();
  const ImVec2 pixels = io.DisplayFramebufferScale;
  io.DisplaySize = {io.DisplaySize.x * pixels.x, io.DisplaySize.y * pixels.y};
  io.DisplayFramebufferScale = {1.0F, 1.0F};
  const ImVec2 mouse(static_cast<float>(mouse_.x) * pixels.x, static_cast<float>(mouse_.y) * pixels.y);
#if IMGUI_VERSION_NUM >= 18700
  // Since 1.87 there is a queue, in which the last event wins over the back end's own.
  io.ConfigInputTrickleEventQueue = false;
  io.AddMousePosEvent(mouse.x, mouse.y);
  for (int button = 0; button < std::ssize(buttons_); ++button)
    io.AddMouseButtonEvent(button, buttons_[button]);
#else
  io.MousePos = mouse;
  std::ranges::copy(buttons_, io.MouseDown);
#endif
}

}  // namespace volrender::viewer
