#include "renderer/viewer/viewer.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glm/common.hpp>

#include "renderer/output/file_names.hpp"
#include "renderer/viewer/bars.hpp"
#include "renderer/viewer/commands.hpp"
#include "renderer/viewer/overlay.hpp"
#include "renderer/viewer/panels.hpp"
#include "renderer/viewer/read_dialog.hpp"
#include "renderer/viewer/report.hpp"
#include "renderer/viewer/slice_panes.hpp"
#include "renderer/viewer/volume_view.hpp"

namespace volrender::viewer {
namespace {

// In points.
constexpr float toolbar_height = 40;
constexpr float status_bar_height = 26;
constexpr float panel_width = 340;

/// Dear ImGui needs this many more frames to lay out what an event changed.
constexpr int settling_frames = 2;
/// Turns of the wheel that are closer together than this are undone as one.
constexpr std::chrono::milliseconds wheel_pause{400};

glm::ivec2 window_size_for(const ViewerOptions& options) {
  const glm::ivec2 view = options.volume ? options.scene.size : Scene{}.size;
  return glm::max(view + glm::ivec2(panel_width, toolbar_height + status_bar_height), {900, 640});
}

class Viewer {
 public:
  explicit Viewer(const ViewerOptions& options) : window_(window_size_for(options)), work_(options) {}

  void run() {
    // Closing waits for an export, which can still be cancelled.
    while (!window_.closing() || work_.view.has_tasks()) {
      // Only the last of a burst of events is worth drawing.
      do {
        build_frame();
      } while (window_.input().pending());
      for (int i = 0; i < settling_frames; ++i) build_frame();
      show_frame();
      wait();
    }
    work_.commit();
    if (!work_.document.draft().empty()) {
      fmt::print(stderr, "volrender: unsaved edits are kept in \"{}\"\n", work_.document.draft().string());
    }
  }

 private:
  void build_frame() {
    work_.collect();
    if (std::exchange(opened_, work_.opened()) != work_.opened()) slices_.emplace();
    ui_.reset(window_.scale());
    window_.begin_frame();
    take_input();
    play();
    lay_out();
    ImGui::Render();

    if (ImGui::GetIO().MouseWheel != 0.0F) commit_at_ = Clock::now() + wheel_pause;
    if (commit_at_ && *commit_at_ <= Clock::now()) commit_at_.reset();
    const bool editing = ImGui::IsAnyItemActive() || ImGui::IsAnyMouseDown() || work_.settings.playing;
    if (!editing && !commit_at_) work_.commit();
  }

  void take_input() {
    for (const std::filesystem::path& path : window_.input().dropped()) work_.open(path);
    for (const char character : window_.input().typed()) handle_character(work_, character);
    for (const KeyPress& press : window_.input().keys()) {
      report_.hear(press);
      if (press.key == GLFW_KEY_ESCAPE) ui_.close_popups();
      handle_key(work_, window_, press);
      const bool in_editor = !work_.empty() && work_.settings.tab == Tab::look &&
                             work_.scene().mode != Mode::nebula && !work_.asking() && !work_.settings.help;
      if (press.key == GLFW_KEY_DELETE && in_editor && !ImGui::IsAnyItemActive()) editor_.delete_selected();
    }
  }

  /// Shows every time frame, even where that is slower than was asked.
  void play() {
    if (!work_.settings.playing || !frame_shown_ || Clock::now() < next_frame_at_) return;
    work_.scene().frame = (work_.scene().frame + 1) % work_.volume().frames;
    frame_shown_ = false;
    next_frame_at_ =
        Clock::now() + std::chrono::microseconds(std::lround(1e6 / work_.settings.frames_per_second));
  }

  void lay_out() {
    Rect rest{{0.0F, 0.0F}, glm::max(vec(ImGui::GetIO().DisplaySize), smallest_window * window_.scale())};
    draw_toolbar(ui_, work_, rest.cut_top(ui_.px(toolbar_height)));
    const Rect status_bar = rest.cut_bottom(ui_.px(status_bar_height));
    probe_.clear();
    if (work_.empty()) {
      draw_welcome(ui_, work_, rest);
    } else {
      draw_panel(rest.cut_right(ui_.px(panel_width)));
      if (work_.volume().frames > 1) draw_time_bar(ui_, work_, rest.cut_bottom(ui_.px(toolbar_height)));
      if (work_.settings.slices) {
        const float width = std::floor(std::min(rest.size().y * 0.38F, rest.size().x * 0.35F));
        probe_ = slices_->draw(ui_, work_, rest.cut_left(width));
      }
      view_.draw(ui_, work_, rest);
      if (work_.settings.overlay) draw_overlay(ui_, work_, rest);
    }
    draw_status_bar(ui_, work_, status_bar, probe_);
    draw_notices(ui_, work_, rest);
    draw_help(ui_, work_.settings);
    work_.chooser.draw(ui_);
    draw_read_dialog(ui_, work_);
  }

  void draw_panel(Rect rect) {
    Tab& tab = work_.settings.tab;
    const std::string names[] = {"Look", "Light", "Clip", "Kernels", "Export"};
    ui_.begin_area("Tabs", rect.cut_top(ui_.px(40)), {14, 4}, ImGuiWindowFlags_NoScrollbar);
    tab = static_cast<Tab>(ui_.tabs(names, static_cast<int>(tab)));
    ImGui::End();

    ui_.begin_area(names[static_cast<int>(tab)].c_str(), rect, {14, 8});
    switch (tab) {
      case Tab::look:
        draw_look_panel(ui_, work_, editor_);
        break;
      case Tab::light:
        draw_light_panel(ui_, work_);
        break;
      case Tab::clip:
        draw_clip_panel(ui_, work_);
        break;
      case Tab::kernels:
        draw_kernel_panel(ui_, work_);
        break;
      case Tab::output:
        draw_export_panel(ui_, work_);
        break;
    }
    ImGui::End();
  }

  FrameRequest request() {
    const Settings& settings = work_.settings;
    FrameRequest request{work_.document.volume(), work_.scene(), usable(settings.variant, work_.scene()),
                         settings.inspection, usable(settings.rival, work_.scene())};
    if (settings.tab == Tab::light) request.level = settings.level;
    // An inspection is drawn in one go, which all of a traced picture's paths would make too slow.
    if (settings.inspection != Inspection::picture) request.scene.samples = 1;
    request.scene.annotations = {};
    request.scene.supersampling = 1;
    return request;
  }

  void show_frame() {
    LiveView& view = work_.view;
    const auto state = [&] {
      return std::tuple(view.exact(), view.has_tasks(), view.failure(), view.frames_drawn());
    };
    const auto before = state();
    view.update(request(), window_.minimised() ? Pace::on_change : work_.settings.pace);
    frame_shown_ = view.current();
    // The interface was laid out before this news.
    outdated_ = state() != before;

    window_.clear();
    view_.present(ui_, work_);
    window_.present();
    outdated_ |= view.presented();

    const Document& document = work_.document;
    const std::string name = plain_name(document.file().empty() ? work_.scene().volume : document.file());
    window_.set_title(work_.empty() ? "volrender" : name + (document.modified() ? "*" : "") + " - volrender");
    report_.write(ui_, work_, probe_, !outdated_);
  }

  /// Sleeps until there is input, a thread has news, or something is due.
  void wait() {
    // GLFW may deliver events during any call, and not only while waiting.
    if (window_.input().pending() || (window_.closing() && !work_.view.has_tasks())) return;
    std::optional<double> seconds = outdated_ ? 0.0 : work_.view.seconds_to_next();
    const auto due = [&](Clock::time_point time) {
      const double left = std::chrono::duration<double>(time - Clock::now()).count();
      seconds = std::min(seconds.value_or(left), left);
    };
    if (commit_at_) due(*commit_at_);
    if (work_.settings.playing && frame_shown_) due(next_frame_at_);
    for (const Notice& notice : work_.notices) {
      if (!notice.error) due(notice.expires);
    }
    Window::wait(seconds);
  }

  Window window_;  ///< First: the others need its OpenGL context until they have gone
  Ui ui_;
  Workspace work_;
  VolumeView view_;
  std::optional<SlicePanes> slices_;
  TransferEditor editor_;
  Report report_;

  int opened_ = 0;
  std::string probe_;
  bool outdated_ = false;
  bool frame_shown_ = false;
  Clock::time_point next_frame_at_;
  std::optional<Clock::time_point> commit_at_;
};

}  // namespace
}  // namespace volrender::viewer

void volrender::run_viewer(const ViewerOptions& options) { viewer::Viewer(options).run(); }
