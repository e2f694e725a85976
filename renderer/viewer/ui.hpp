#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "renderer/viewer/theme.hpp"

namespace volrender::viewer {

inline ImVec2 im(glm::vec2 v) { return {v.x, v.y}; }
inline glm::vec2 vec(ImVec2 v) { return {v.x, v.y}; }
inline glm::vec2 mouse() { return vec(ImGui::GetIO().MousePos); }
inline glm::vec2 mouse_motion() { return vec(ImGui::GetIO().MouseDelta); }
ImU32 packed(const glm::dvec3& color, double alpha = 1.0);

/// In pixels from the window's top left.
struct Rect {
  glm::vec2 low{0.0F};
  glm::vec2 high{0.0F};

  glm::vec2 size() const { return high - low; }
  glm::vec2 center() const { return (low + high) * 0.5F; }
  glm::vec2 at(glm::vec2 fraction) const { return low + fraction * size(); }
  Rect inset(float by) const { return {low + by, high - by}; }
  /// Each removes a strip from this rectangle and returns it.
  Rect cut_top(float height);
  Rect cut_bottom(float height);
  Rect cut_left(float width);
  Rect cut_right(float width);
};

Rect last_item();

/// The window's widgets. Those with a label put it in a column at the left, and return whether the user
/// changed the value. Each notes where it is, for the window's report.
class Ui {
 public:
  struct Place {
    std::string name;
    Rect rect;
  };

  /// Before each frame.
  void reset(float scale);
  /// Closes the menus and pickers that are open in this frame.
  void close_popups() { closing_popups_ = true; }
  /// Whole pixels for a length in points.
  float px(float points) const;
  const Fonts& fonts() const { return fonts_; }
  /// Has the fonts show all of a user's text, from the next frame on. The widgets here do that themselves.
  void learn(std::string_view words);
  void mark(std::string_view name, const Rect& rect = last_item());
  const std::vector<Place>& places() const { return places_; }

  /// Each is ended by ImGui::End. A card is as high as its content, and `pivot` is its part that is at `at`.
  void begin_area(const char* name, const Rect& rect, glm::vec2 padding_points, ImGuiWindowFlags flags = 0);
  void begin_card(const char* name, glm::vec2 at, glm::vec2 pivot, float width_points);
  /// A dialog in the middle of the window, which is ended by ImGui::EndPopup if this returns true. A height
  /// of 0 follows the content.
  bool begin_dialog(const char* name, bool wanted, glm::vec2 size_points);
  /// One that ImGui::OpenPopup opens, ended likewise.
  bool begin_popup(const char* name) const;

  void section(const char* title);
  void text(const std::string& words, ImU32 color = colors::text, ImFont* font = nullptr);
  /// Small, and wrapped.
  void note(const std::string& words, ImU32 color = colors::dim);
  /// Draws without taking part in the layout. `pivot` is the part of the text that is at `at`.
  void caption(glm::vec2 at, glm::vec2 pivot, const std::string& words, ImU32 color = colors::dim);
  /// For the last item.
  void tooltip(const std::string& words);
  /// Starts a row; the next item fills the rest of it.
  void label(const char* name, ImU32 color = colors::dim);
  /// Makes the next labelled widget leave out its label.
  void next_unlabelled(float width) { unlabelled_width_ = width; }
  /// The width of each of `count` items that share the rest of the row.
  float share(int count) const;

  bool button(const std::string& name, float width = 0.0F, bool lit = false);
  /// A flat, square button. `name` is its tooltip.
  bool tool(const char* icon, const std::string& name, bool lit = false, bool enabled = true);
  /// Fills the rest of the row with buttons, and returns the one that was pressed.
  std::optional<int> segments(std::span<const std::string> names, int current);
  /// Returns the tab that is now current.
  int tabs(std::span<const std::string> names, int current);
  /// An invisible item that takes drags of any button.
  void surface(const std::string& name, const Rect& rect);

  bool toggle(const char* name, bool& value);
  bool slider(const char* name, double& value, double low, double high, const char* format = "%.2f",
              ImGuiSliderFlags flags = 0);
  bool slider(const char* name, int& value, int low, int high, const char* format = "%d");
  /// A number that changes by `speed` for each point dragged.
  bool number(const char* name, double& value, double speed, double low = -1e300, double high = 1e300);
  /// A positive number of any size.
  bool magnitude(const char* name, double& value);
  bool vector(const char* name, glm::dvec3& value, double speed);
  bool integers(const char* name, std::span<int> values, int low, int high);
  bool color(const char* name, glm::dvec3& value);

  /// A drop-down list of `item`s, which is ended by ImGui::EndCombo if it is open.
  bool begin_menu(const char* name, const std::string& preview);
  bool item(const std::string& name, bool selected = false, float width = 0.0F);
  std::optional<int> choice(const char* name, std::span<const std::string> names, int current);

 private:
  bool filled_slider(const char* name, double fraction, ImGuiDataType type, void* value, const void* low,
                     const void* high, const char* format, ImGuiSliderFlags flags);

  float scale_ = 0.0F;
  bool closing_popups_ = false;
  std::optional<float> unlabelled_width_;
  Fonts fonts_;
  SystemFonts system_fonts_;
  std::set<ImWchar> learnt_;
  std::vector<ImWchar> unknown_;  ///< Learnt, but not yet in the fonts
  std::vector<Place> places_;
};

}  // namespace volrender::viewer
