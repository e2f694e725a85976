#include "tests/viewer/virtual_display.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "renderer/backend/renderer.hpp"
#include "tests/support/files.hpp"

// Last, for it defines macros with common names.
#include <X11/Xatom.h>
#include <X11/Xutil.h>

namespace volrender::test {
namespace fs = std::filesystem;

Child::Child(const std::vector<std::string>& command, const std::vector<std::string>& environment,
             const fs::path& folder, const fs::path& log) {
  std::vector<std::string> words{"env", "-C", folder.string()};
  words.insert(words.end(), environment.begin(), environment.end());
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  const int failure = posix_spawnp(&id_, "env", &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + command.front());
}

Child::~Child() {
  if (status()) return;
  kill(id_, SIGTERM);
  wait();
}

std::optional<int> Child::reap(int options) {
  int status = 0;
  if (!status_ && waitpid(id_, &status, options) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_;
}

std::optional<int> Child::status() { return reap(WNOHANG); }
int Child::wait() { return reap(0).value_or(-1); }

void wait_until(const std::string& what, const std::function<bool()>& condition) {
  const auto limit = std::chrono::steady_clock::now() + std::chrono::seconds(90);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > limit) throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

bool cuda_works() { return Renderer().device().backend == Backend::cuda; }

bool VirtualDisplay::borrows() {
  if (std::getenv("DISPLAY") == nullptr || !cuda_works()) return false;
  Display* display = XOpenDisplay(nullptr);
  if (display == nullptr) return false;
  // A window manager is what asks for this of the root window.
  XWindowAttributes root{};
  XGetWindowAttributes(display, XDefaultRootWindow(display), &root);
  XCloseDisplay(display);
  return (root.all_event_masks & SubstructureRedirectMask) == 0;
}

bool VirtualDisplay::available() {
  return borrows() || Child({"sh", "-c", "command -v Xvfb"}, {}, ".", "/dev/null").wait() == 0;
}

VirtualDisplay::VirtualDisplay(const fs::path& folder) {
  if (borrows()) {
    // There is one mouse, so tests that run side by side take turns.
    name_ = std::getenv("DISPLAY");
    lock_ = open(built_path("volrender").c_str(), O_RDONLY | O_CLOEXEC);
    flock(lock_, LOCK_EX);
  } else {
    // -r: a key must not repeat, however late its release comes.
    const fs::path log = folder / "xvfb.log";
    server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1400x24", "-r",
                                             "-nolisten", "tcp", "-noreset"},
                    std::vector<std::string>{}, folder, log);
    wait_until("Xvfb", [&] {
      const std::string text = "\n" + read_file(log);
      if (server_->status()) throw std::runtime_error("Xvfb did not start:" + text);
      const std::size_t line = text.rfind('\n', text.size() - 2) + 1;
      name_ = ":" + text.substr(line, text.size() - line - 1);
      return text.size() > 1 && text.back() == '\n' && name_.size() > 1 &&
             name_.find_first_not_of("0123456789", 1) == std::string::npos;
    });
  }
  connection_ = XOpenDisplay(name_.c_str());
  if (connection_ == nullptr) throw std::runtime_error("cannot open display " + name_);
}

VirtualDisplay::~VirtualDisplay() {
  XCloseDisplay(connection_);
  if (lock_ >= 0) ::close(lock_);
}

unsigned long VirtualDisplay::atom(const char* name) { return XInternAtom(connection_, name, False); }

void VirtualDisplay::set_content_scale(double scale) {
  const std::string resources = "Xft.dpi:\t" + std::to_string(static_cast<int>(96 * scale)) + "\n";
  XChangeProperty(connection_, XDefaultRootWindow(connection_), XA_RESOURCE_MANAGER, XA_STRING, 8,
                  PropModeReplace, reinterpret_cast<const unsigned char*>(resources.data()),
                  static_cast<int>(resources.size()));
  XSync(connection_, False);
}

Picture VirtualDisplay::capture(WindowId window, glm::ivec2 origin, glm::ivec2 size) {
  XImage* image = XGetImage(connection_, window, origin.x, origin.y, size.x, size.y, AllPlanes, ZPixmap);
  Picture picture{size};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const unsigned long pixel = XGetPixel(image, x, y) | 0xFF000000;
      for (const int shift : {16, 8, 0, 24}) picture.rgba.push_back(pixel >> shift & 0xFF);
    }
  }
  XDestroyImage(image);
  return picture;
}

void VirtualDisplay::send(WindowId window, const char* message, const std::vector<unsigned long>& data) {
  XEvent event{};
  event.xclient.type = ClientMessage;
  event.xclient.window = window;
  event.xclient.message_type = atom(message);
  event.xclient.format = 32;
  std::copy(data.begin(), data.end(), event.xclient.data.l);
  XSendEvent(connection_, window, False, NoEventMask, &event);
  XFlush(connection_);
}

void VirtualDisplay::close(WindowId window) { send(window, "WM_PROTOCOLS", {atom("WM_DELETE_WINDOW")}); }

void VirtualDisplay::drop(WindowId window, const fs::path& file) {
  const Window source =
      XCreateSimpleWindow(connection_, XDefaultRootWindow(connection_), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(connection_, atom("XdndSelection"), source, CurrentTime);
  send(window, "XdndEnter", {source, 5UL << 24, atom("text/uri-list")});
  send(window, "XdndDrop", {source});

  XEvent event{};
  wait_until("the drop to be taken", [&] { return XCheckTypedEvent(connection_, SelectionRequest, &event); });
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string list = "file://" + file.string() + "\r\n";
  XChangeProperty(connection_, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property};
  XSendEvent(connection_, request.requestor, False, NoEventMask, &event);
  XSync(connection_, False);
}

}  // namespace volrender::test
