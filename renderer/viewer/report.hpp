#pragma once

#include "renderer/viewer/input.hpp"
#include "renderer/viewer/workspace.hpp"

namespace volrender::viewer {

/// Keeps the file that VOLRENDER_WINDOW_REPORT names, if it is set, up to date with the window's state and
/// the places of its controls, so that tests and scripts can drive the window without guessing.
class Report {
 public:
  Report();

  /// Counts presses of the Pause key, by which a script learns that its earlier input has been handled.
  void hear(const KeyPress& press);
  /// `settled`: all input has been handled and shown.
  void write(const Ui& ui, const Workspace& work, const std::string& probe, bool settled);

 private:
  std::filesystem::path path_;
  int pauses_ = 0;
  long redraws_ = 0;
};

}  // namespace volrender::viewer
