#pragma once

#include <array>
#include <filesystem>
#include <functional>

#include "renderer/viewer/ui.hpp"

namespace volrender::viewer {

/// A dialog that asks for a file or folder.
class FileChooser {
 public:
  struct Question {
    std::string title;
    /// Empty to open something. To save, the name to offer.
    std::string suggestion;
    /// The suggestion's extension is added to a name that has neither it nor one of these.
    std::vector<std::string> other_extensions;
    int numbered = 0;      ///< How many numbered files a name with one of those stands for, if any
    bool folders = false;  ///< Whether a folder can be the answer
    std::function<void(const std::filesystem::path&)> answer;
  };

  /// The folder in which the next question starts.
  void start_in(const std::filesystem::path& folder);
  void ask(Question question);
  bool asking() const { return question_.has_value(); }
  void dismiss() { question_.reset(); }
  void draw(Ui& ui);

 private:
  struct Entry {
    std::string name;
    bool folder = false;
  };

  void enter(const std::filesystem::path& folder);
  void set_name(const std::string& name);
  /// These two return the answer once there is one.
  std::optional<std::filesystem::path> submit();
  std::optional<std::filesystem::path> draw_contents(Ui& ui);
  bool draw_entries(Ui& ui);

  std::optional<Question> question_;
  std::filesystem::path folder_ = ".";
  std::vector<Entry> entries_;
  std::array<char, 4096> name_{};
  std::string warning_;
  std::filesystem::path to_replace_;
  bool focus_name_ = false;
};

}  // namespace volrender::viewer
