#include "renderer/viewer/window.hpp"

#include <algorithm>
#include <cstdlib>

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <glad/gl.h>
#include <glm/common.hpp>

#include "renderer/viewer/theme.hpp"

namespace volrender::viewer {
namespace {

std::string last_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != 0;
}

}  // namespace

Window::Library::Library() {
  const bool wayland = is_set("WAYLAND_DISPLAY");
  if (!wayland && !is_set("DISPLAY")) throw NoDisplay("no display was found");
#ifdef GLFW_PLATFORM
  // From 3.4 on, GLFW would try Wayland first, whose library prints an error of its own.
  if (!wayland) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
  if (glfwInit() != GLFW_TRUE) throw NoDisplay("the display cannot be opened (" + last_error() + ")");
}

Window::Library::~Library() { glfwTerminate(); }

Window::Window(glm::ivec2 size) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "volrender");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "volrender");
#ifdef GLFW_WAYLAND_APP_ID
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "volrender");
#endif
  window_ = glfwCreateWindow(size.x, size.y, "volrender", nullptr, nullptr);
  if (window_ == nullptr) throw NoDisplay("the display has no OpenGL 3.3 (" + last_error() + ")");
  glfwMakeContextCurrent(window_);
  if (gladLoadGL(glfwGetProcAddress) == 0) throw NoDisplay("OpenGL cannot be loaded");
  glfwSwapInterval(1);

  glfwGetWindowSize(window_, &size.x, &size.y);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glm::ivec2 screen = size;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &screen.x, &screen.y);
    // The area is empty if GLFW cannot find it.
    if (screen.x > 0 && screen.y > 0) size = glm::min(size, screen * 19 / 20);
    glfwSetWindowSize(window_, size.x, size.y);
  }
  // Limits are in screen coordinates: pixels under X11, but points under Wayland.
  int width_pixels = 1;
  glfwGetWindowSize(window_, &size.x, nullptr);
  glfwGetFramebufferSize(window_, &width_pixels, nullptr);
  const glm::ivec2 least(smallest_window * scale() * static_cast<float>(size.x) /
                         static_cast<float>(width_pixels));
  glfwSetWindowSizeLimits(window_, least.x, least.y, GLFW_DONT_CARE, GLFW_DONT_CARE);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // It would keep the window awake
  ImGui_ImplGlfw_InitForOpenGL(window_, false);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  ImGui_ImplOpenGL3_CreateDeviceObjects();
  input_ = std::make_unique<Input>(window_);
  glfwShowWindow(window_);
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

float Window::scale() const {
  float scale = 1.0F;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return std::clamp(scale, 1.0F, 4.0F);
}

bool Window::closing() const { return glfwWindowShouldClose(window_) == GLFW_TRUE; }
bool Window::minimised() const { return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_TRUE; }
void Window::close() { glfwSetWindowShouldClose(window_, GLFW_TRUE); }

void Window::set_title(const std::string& title) {
  if (title == title_) return;
  title_ = title;
  glfwSetWindowTitle(window_, title.c_str());
}

void Window::wait(std::optional<double> seconds) {
  if (!seconds) {
    glfwWaitEvents();
  } else if (*seconds > 0.0) {
    glfwWaitEventsTimeout(*seconds);
  } else {
    glfwPollEvents();
  }
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  input_->feed();
  ImGui::NewFrame();
}

void Window::clear() {
  const ImVec4 color = ImGui::ColorConvertU32ToFloat4(colors::canvas);
  glClearColor(color.x, color.y, color.z, 1.0F);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Window::present() {
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

}  // namespace volrender::viewer
