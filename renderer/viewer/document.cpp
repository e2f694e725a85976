#include "renderer/viewer/document.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include <fmt/chrono.h>

#include "renderer/output/export.hpp"
#include "renderer/volume/error.hpp"

namespace volrender::viewer {
namespace fs = std::filesystem;

fs::path default_drafts_folder() {
  const fs::path folder = user_folder("XDG_STATE_HOME", ".local/state");
  return folder.empty() ? folder : folder / "drafts";
}

std::vector<fs::path> drafts_in(const fs::path& folder) {
  std::vector<fs::path> drafts;
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(folder, missing)) {
    if (path.extension() == ".json") drafts.push_back(path);
  }
  std::ranges::sort(drafts, std::greater());
  return drafts;
}

Document::Document(std::shared_ptr<const Volume> volume, Scene scene, const fs::path& file,
                   fs::path drafts_folder)
    : volume_(std::move(volume)),
      scene_(std::move(scene)),
      steps_{scene_},
      saved_(scene_),
      drafts_folder_(std::move(drafts_folder)) {
  std::error_code missing;
  if (fs::equivalent(file.parent_path(), drafts_folder_, missing)) {
    draft_ = file;
    saved_.reset();
  } else {
    file_ = file;
  }
}

bool Document::differs_from(Scene other) const {
  other.size = scene_.size;
  return other != scene_;
}

void Document::commit() {
  if (!differs_from(steps_[step_])) return;
  steps_.resize(++step_);
  steps_.push_back(scene_);
  draft_stale_ = true;
}

void Document::go_to(std::size_t step) {
  step_ = step;
  steps_[step].size = scene_.size;
  scene_ = steps_[step];
  draft_stale_ = true;
}

void Document::undo() {
  commit();
  if (can_undo()) go_to(step_ - 1);
}

void Document::redo() {
  commit();
  if (can_redo()) go_to(step_ + 1);
}

void Document::save(const fs::path& file) {
  save_scene(scene_, file);
  file_ = file;
  saved_ = scene_;
  draft_stale_ = true;
}

void Document::update_draft() {
  if (!std::exchange(draft_stale_, false)) return;
  if (!modified()) {
    if (!draft_.empty() && draft_ != file_) fs::remove(draft_);
    draft_.clear();
    return;
  }
  if (drafts_folder_.empty()) throw Error("there is no home folder");
  if (fs::create_directories(drafts_folder_)) fs::permissions(drafts_folder_, fs::perms::owner_all);
  // The names sort by age.
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  const std::string name =
      fmt::format("{:%F %H.%M.%S} {}.json", *localtime_r(&now, &local), plain_name(scene_.volume));
  const fs::path draft = draft_.empty() ? unused_path(drafts_folder_ / name) : draft_;
  save_scene(scene_, draft);
  draft_ = draft;
}

}  // namespace volrender::viewer
