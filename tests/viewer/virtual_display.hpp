#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "renderer/output/picture.hpp"

struct _XDisplay;

namespace volrender::test {

/// A program that runs beside the test, and is killed with this object.
class Child {
 public:
  /// `environment` holds NAME=VALUE additions. Both of its outputs go to `log`.
  Child(const std::vector<std::string>& command, const std::vector<std::string>& environment,
        const std::filesystem::path& folder, const std::filesystem::path& log);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  pid_t id() const { return id_; }
  /// Its exit status, or 128 plus the signal that ended it. Unset while it runs.
  std::optional<int> status();
  int wait();

 private:
  std::optional<int> reap(int options);

  pid_t id_;
  std::optional<int> status_;
};

/// Polls `condition` until it holds. Throws after a time that only a fault should take.
void wait_until(const std::string& what, const std::function<bool()>& condition);

bool cuda_works();

/// A new Xvfb; or, where there is a GPU, the one that DISPLAY names, since only it can offer interop. A
/// display with a window manager is somebody's desktop, and is never used.
class VirtualDisplay {
 public:
  using WindowId = unsigned long;

  explicit VirtualDisplay(const std::filesystem::path& folder);
  ~VirtualDisplay();
  VirtualDisplay(const VirtualDisplay&) = delete;
  VirtualDisplay& operator=(const VirtualDisplay&) = delete;

  static bool borrows();
  static bool available();
  const std::string& name() const { return name_; }

  /// For windows opened later.
  void set_content_scale(double scale);
  Picture capture(WindowId window, glm::ivec2 origin, glm::ivec2 size);
  /// Does what a file manager does when a file is dropped on the window.
  void drop(WindowId window, const std::filesystem::path& file);
  /// Does what a window manager does when the window's close button is pressed.
  void close(WindowId window);

 private:
  void send(WindowId window, const char* message, const std::vector<unsigned long>& data);
  unsigned long atom(const char* name);

  std::optional<Child> server_;
  std::string name_;
  _XDisplay* connection_ = nullptr;
  int lock_ = -1;
};

}  // namespace volrender::test
