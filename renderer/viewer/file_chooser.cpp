#include "renderer/viewer/file_chooser.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "renderer/output/file_names.hpp"
#include "renderer/scene/text_file.hpp"

namespace volrender::viewer {
namespace fs = std::filesystem;
namespace {

fs::path home() {
  const char* folder = std::getenv("HOME");
  return folder != nullptr ? folder : "/";
}

}  // namespace

void FileChooser::start_in(const fs::path& folder) {
  if (!asking()) folder_ = folder.empty() ? "." : folder;
}

void FileChooser::ask(Question question) {
  question_ = std::move(question);
  enter(folder_);
  set_name(question_->suggestion);
}

void FileChooser::set_name(const std::string& name) {
  name_.fill(0);
  name.copy(name_.data(), name_.size() - 1);
}

void FileChooser::enter(const fs::path& folder) {
  std::error_code error;
  const fs::path full = fs::canonical(folder, error);
  folder_ = error ? home() : full;
  entries_.clear();
  for (fs::directory_iterator entry(folder_, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    std::string name = entry->path().filename().string();
    std::error_code broken_link;
    if (!name.starts_with('.')) entries_.push_back({std::move(name), entry->is_directory(broken_link)});
  }
  std::ranges::sort(entries_, [](const Entry& a, const Entry& b) {
    return a.folder != b.folder ? a.folder : strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  warning_ = error ? "This folder cannot be read: " + error.message() : "";
  to_replace_.clear();
  focus_name_ = true;
  set_name(question_->suggestion);
}

std::optional<fs::path> FileChooser::submit() {
  const std::string name = name_.data();
  focus_name_ = true;
  if (name.empty()) return question_->folders ? std::optional(folder_) : std::nullopt;
  fs::path path = name.starts_with("~/") ? home() / name.substr(2) : folder_ / name;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    enter(path);
    return std::nullopt;
  }
  if (question_->suggestion.empty()) return path;

  const std::string usual = extension_of(question_->suggestion);
  const bool other = std::ranges::count(question_->other_extensions, extension_of(path)) > 0;
  if (!other && extension_of(path) != usual) path += usual;
  const bool numbered = other && question_->numbered > 0;
  fs::path written = numbered ? numbered_path(path, 0) : path;
  for (int i = 1; numbered && i < question_->numbered && !fs::exists(written, ignored); ++i) {
    written = numbered_path(path, i);
  }
  if (!fs::exists(written, ignored) || path == to_replace_) return path;
  to_replace_ = path;
  warning_ = written.filename().string() + " already exists. Replace it?";
  return std::nullopt;
}

/// Returns whether an entry was chosen for good.
bool FileChooser::draw_entries(Ui& ui) {
  bool chosen = false;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colors::panel);
  ImGui::BeginChild(folder_.c_str(), {0.0F, -ui.px(66)}, true);
  ImGuiListClipper visible;
  visible.Begin(static_cast<int>(entries_.size()));
  while (visible.Step()) {
    for (int i = visible.DisplayStart; i < visible.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      ui.text(entry.folder ? icons::folder : icons::file, entry.folder ? colors::accent : colors::dim);
      ImGui::SameLine(ui.px(38));
      ui.item(entry.name, entry.name == name_.data());
      if (!ImGui::IsItemClicked()) continue;
      set_name(entry.name);
      to_replace_.clear();
      warning_.clear();
      chosen = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
  }
  ImGui::EndChild();
  ImGui::PopStyleColor();
  return chosen;
}

std::optional<fs::path> FileChooser::draw_contents(Ui& ui) {
  ui.text(question_->title, colors::text, ui.fonts().strong);
  if (ui.tool(icons::up, "Parent folder")) enter(folder_.parent_path());
  ImGui::SameLine();
  if (ui.tool(icons::home, "Home folder")) enter(home());
  ImGui::SameLine();
  ui.text(folder_.string(), colors::dim);
  bool submitted = draw_entries(ui);

  if (focus_name_ && !ImGui::IsAnyMouseDown()) {
    ImGui::SetKeyboardFocusHere();
    focus_name_ = false;
  }
  ImGui::SetNextItemWidth(ui.share(1));
  submitted |=
      ImGui::InputTextWithHint("##name", "Name or path", name_.data(), name_.size(),
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ui.mark("File name");
  ui.learn(name_.data());
  if (ImGui::IsItemEdited()) {
    to_replace_.clear();
    warning_.clear();
  }

  const float width = ui.px(130);
  const float buttons_at = ImGui::GetCursorPosX() + ui.share(1) - 2 * width - ImGui::GetStyle().ItemSpacing.x;
  ImGui::AlignTextToFramePadding();
  if (warning_.empty()) {
    ui.note(question_->folders ? "For DICOM or numbered slices, open their folder." : "");
  } else {
    ui.note(warning_, colors::caution);
  }
  ImGui::SameLine(buttons_at);
  const bool cancelled = ui.button("Cancel", width);
  ImGui::SameLine();
  const char* verb = question_->folders && name_[0] == 0 ? "Open this folder" : "Open";
  if (!question_->suggestion.empty()) verb = to_replace_.empty() ? "Save" : "Replace";
  submitted |= ui.button(verb, width, true);
  if (cancelled) dismiss();
  return submitted && !cancelled ? submit() : std::nullopt;
}

void FileChooser::draw(Ui& ui) {
  if (!ui.begin_dialog("File chooser", asking(), {680, 480})) return;
  const std::optional<fs::path> path = draw_contents(ui);
  ImGui::EndPopup();
  if (!path) return;
  const auto answer = std::move(question_->answer);
  dismiss();
  answer(*path);
}

}  // namespace volrender::viewer
