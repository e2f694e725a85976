#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "renderer/scene/scene.hpp"

namespace volrender::viewer {

/// Where edits are kept until they are saved: in the user's state folder. Empty if the user has none.
std::filesystem::path default_drafts_folder();

/// The scenes in a drafts folder, newest first.
std::vector<std::filesystem::path> drafts_in(const std::filesystem::path& folder);

/// The open volume and its scene, with the history of edits. The picture's size follows the window, and is
/// no edit. Unsaved edits are also written to a draft, so that nothing is lost however the program ends.
class Document {
 public:
  Document() = default;
  /// `file` is the scene file that was opened, if any. It may be a draft.
  Document(std::shared_ptr<const Volume> volume, Scene scene, const std::filesystem::path& file,
           std::filesystem::path drafts_folder);

  /// Null in an empty window.
  const std::shared_ptr<const Volume>& volume() const { return volume_; }
  Scene& scene() { return scene_; }
  const Scene& scene() const { return scene_; }

  /// Makes the changes since the last commit one step of the history.
  void commit();
  bool can_undo() const { return step_ > 0 || differs_from(steps_[step_]); }
  bool can_redo() const { return step_ + 1 < steps_.size(); }
  void undo();
  void redo();

  bool modified() const { return !saved_ || differs_from(*saved_); }
  /// Empty until the scene is saved, unless it came from a file.
  const std::filesystem::path& file() const { return file_; }
  void save(const std::filesystem::path& file);

  /// Brings the draft up to the last commit: writes it, or removes it if all is saved. After it has thrown,
  /// it does not try again until there is a new commit.
  void update_draft();
  /// Empty if there is none.
  const std::filesystem::path& draft() const { return draft_; }

 private:
  bool differs_from(Scene other) const;
  void go_to(std::size_t step);

  std::shared_ptr<const Volume> volume_;
  Scene scene_;
  std::vector<Scene> steps_{Scene{}};
  std::size_t step_ = 0;
  std::optional<Scene> saved_ = Scene{};
  std::filesystem::path file_;
  std::filesystem::path drafts_folder_;
  std::filesystem::path draft_;
  bool draft_stale_ = false;
};

}  // namespace volrender::viewer
