#pragma once

#include <chrono>
#include <map>

#include "renderer/output/export.hpp"
#include "renderer/output/input.hpp"
#include "renderer/viewer/document.hpp"
#include "renderer/viewer/file_chooser.hpp"
#include "renderer/viewer/live_view.hpp"
#include "renderer/viewer/options.hpp"
#include "renderer/volume/distribution.hpp"

namespace volrender::viewer {

using Clock = std::chrono::steady_clock;

enum class Tab { look, light, clip, kernels, output };

struct Notice {
  std::string text;
  bool error = false;  ///< An error stays until it is dismissed
  Clock::time_point expires;
  std::string offer;  ///< The text of a button, if there is one
  std::function<void()> accept;
};

/// A volume whose reading the user is describing.
struct Reading {
  std::filesystem::path path;
  ReadOptions options;
  glm::dvec3 spacing{1.0};  ///< To start from
};

/// How the user is looking at the scene. None of it is saved or undone.
struct Settings {
  Tab tab = Tab::look;
  bool overlay = true;
  bool slices = false;
  bool help = false;
  bool playing = false;
  double frames_per_second = 10.0;

  Variant variant;
  int unroll = 4;  ///< For the next style that takes a factor
  Pace pace = Pace::on_change;
  Inspection inspection = Inspection::picture;
  Variant rival{Style::baseline};
  std::optional<int> level;  ///< Of a multi-resolution nebula, to show alone while the Light tab is open

  int transfer = 0;  ///< This and the next two are the ones being edited
  int star = 0;
  int plane = 0;
  glm::dvec3 cursor{0.0};  ///< Where the slices meet

  glm::ivec2 export_size{2400, 1800};
  bool export_follows_view = true;  ///< In shape. If not, the view takes the export's shape.
  int movie_frames = 180;
  bool movie_turns = true;  ///< A volume with one time frame always turns
  bool movie_plays_time = true;
};

/// What the parts of the window share, and the actions that involve files. No action throws: a failure
/// becomes a notice, and leaves the scene as it was.
class Workspace {
 public:
  explicit Workspace(const ViewerOptions& options);

  Document document;
  Settings settings;
  std::vector<Notice> notices;
  FileChooser chooser;
  std::optional<Reading> reading;
  LiveView view;
  Worker loader;
  const std::map<std::string, std::filesystem::path> examples = volrender::examples();

  bool empty() const { return !document.volume(); }
  /// Whether a dialog has the keyboard.
  bool asking() const { return chooser.asking() || reading; }
  Scene& scene() { return document.scene(); }
  const Volume& volume() const { return *document.volume(); }
  /// Of the frame being shown; during playback, of the frame at which it began.
  const Distribution& distribution(int channel);
  /// Counts the files opened, so that parts can forget what they knew of the one before.
  int opened() const { return opened_; }
  /// Those of earlier visits, newest first.
  const std::vector<std::filesystem::path>& drafts() const { return drafts_; }
  /// The names of the files being read and written.
  const std::string& loading() const { return loading_; }
  const std::string& writing() const { return writing_; }

  /// Before each frame.
  void collect();
  void tell(std::string text);
  void complain(std::string text);
  /// Runs an action that may throw.
  void attempt(const std::function<void()>& action);
  /// Ends an edit: it can now be undone, and is in the draft.
  void commit();

  void discard_draft(const std::filesystem::path& draft);
  void ask_to_open();
  void open(const std::filesystem::path& path, const ReadOptions& options = {});
  void save();
  void ask_to_save();
  void screenshot();
  void ask_to_export_picture();
  void ask_to_export_movie();

 private:
  using Read = std::function<OpenedInput(const Progress&)>;
  /// Reads in the background, in place of any reading under way, and adopts the result.
  void load(const std::filesystem::path& path, const std::filesystem::path& scene_file, const Read& read,
            const Worker::Sequel& on_failure);
  /// Returns false, and says nothing, if the user cancelled.
  bool complain_of(const std::exception_ptr& failure);
  void ask_for_volume(const std::filesystem::path& scene_file, const OpenWith& open_with);
  void adopt(const OpenedInput& input, const std::filesystem::path& scene_file);
  void list_drafts();
  void offer_draft();
  void save_to(const std::filesystem::path& path);
  using Export = std::function<void(Renderer&, const ExportOptions&)>;
  /// `files` is what to say was written.
  void write(const std::filesystem::path& path, const std::string& files, const Export& task);
  /// The scene at the size of exports.
  Scene export_scene() const;
  void write_picture(const Scene& picture, const std::filesystem::path& path);
  std::string name_with(const char* extension) const;

  std::map<int, Distribution> distributions_;
  int distributions_frame_ = 0;
  int opened_ = 0;
  std::vector<std::filesystem::path> drafts_;
  std::string loading_;
  std::string writing_;
  std::function<void()> next_open_;
};

/// The variant that draws the scene: the chosen one if the scene has it, else `auto`.
Variant usable(const Variant& variant, const Scene& scene);

}  // namespace volrender::viewer
