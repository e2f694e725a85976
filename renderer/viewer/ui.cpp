#include "renderer/viewer/ui.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "renderer/output/canvas.hpp"

namespace volrender::viewer {
namespace {

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

std::string hidden(const char* name) { return std::string("##") + name; }

}  // namespace

ImU32 packed(const glm::dvec3& color, double alpha) {
  const glm::vec3 narrow(color);
  return ImGui::ColorConvertFloat4ToU32({narrow.x, narrow.y, narrow.z, static_cast<float>(alpha)});
}

Rect Rect::cut_top(float height) {
  low.y += height;
  return {{low.x, low.y - height}, {high.x, low.y}};
}

Rect Rect::cut_bottom(float height) {
  high.y -= height;
  return {{low.x, high.y}, {high.x, high.y + height}};
}

Rect Rect::cut_left(float width) {
  low.x += width;
  return {{low.x - width, low.y}, {low.x, high.y}};
}

Rect Rect::cut_right(float width) {
  high.x -= width;
  return {{high.x, low.y}, {high.x + width, high.y}};
}

Rect last_item() { return {vec(ImGui::GetItemRectMin()), vec(ImGui::GetItemRectMax())}; }

void Ui::reset(float scale) {
  for (const ImWchar character : unknown_) system_fonts_.add(character);
  if (scale != scale_ || !unknown_.empty()) fonts_ = apply_theme(scale, system_fonts_);
  unknown_.clear();
  scale_ = scale;
  closing_popups_ = false;
  places_.clear();
}

float Ui::px(float points) const { return std::round(points * scale_); }

void Ui::learn(std::string_view words) {
  for (const int code : code_points(words)) {
    if (code < ' ' || code > IM_UNICODE_CODEPOINT_MAX || is_built_in(code)) continue;
    if (learnt_.insert(code).second) unknown_.push_back(code);
  }
}

void Ui::mark(std::string_view name, const Rect& rect) { places_.push_back({std::string(name), rect}); }

void Ui::begin_area(const char* name, const Rect& rect, glm::vec2 padding_points, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(im(rect.low));
  ImGui::SetNextWindowSize(im(rect.size()));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(padding_points.x), px(padding_points.y)});
  ImGui::Begin(
      name, nullptr,
      fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing | flags);
  ImGui::PopStyleVar();
}

void Ui::begin_card(const char* name, glm::vec2 at, glm::vec2 pivot, float width_points) {
  ImGui::SetNextWindowPos(im(at), ImGuiCond_Always, im(pivot));
  ImGui::SetNextWindowSize({px(width_points), 0.0F});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  ImGui::Begin(name, nullptr,
               fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
}

bool Ui::begin_dialog(const char* name, bool wanted, glm::vec2 size_points) {
  if (wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
  const glm::vec2 window = vec(ImGui::GetIO().DisplaySize);
  ImGui::SetNextWindowPos(im(window / 2.0F), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(px(size_points.x), window.x), std::min(px(size_points.y), window.y)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
  const bool open = ImGui::BeginPopupModal(name, nullptr, fixed_window);
  ImGui::PopStyleVar();
  if (open && !wanted) {
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
  }
  return open && wanted;
}

bool Ui::begin_popup(const char* name) const {
  const bool open = ImGui::BeginPopup(name);
  if (open && closing_popups_) ImGui::CloseCurrentPopup();
  return open;
}

void Ui::section(const char* title) {
  ImGui::Dummy({0.0F, px(4)});
  text(title, colors::text, fonts_.strong);
  const Rect words = last_item();
  const float y = std::floor(words.center().y);
  ImGui::GetWindowDrawList()->AddRectFilled({words.high.x + px(10), y},
                                            {words.low.x + ImGui::GetContentRegionAvail().x, y + px(1)},
                                            colors::control);
}

void Ui::text(const std::string& words, ImU32 color, ImFont* font) {
  learn(words);
  ImGui::PushFont(font != nullptr ? font : ImGui::GetFont());
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextUnformatted(words.c_str());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

void Ui::note(const std::string& words, ImU32 color) {
  ImGui::PushTextWrapPos();
  text(words, color, fonts_.small);
  ImGui::PopTextWrapPos();
}

void Ui::caption(glm::vec2 at, glm::vec2 pivot, const std::string& words, ImU32 color) {
  ImGui::PushFont(fonts_.small);
  learn(words);
  const glm::vec2 corner = at - pivot * vec(ImGui::CalcTextSize(words.c_str()));
  ImGui::GetWindowDrawList()->AddText(im(corner), color, words.c_str());
  ImGui::PopFont();
}

void Ui::tooltip(const std::string& words) {
  if (!ImGui::IsItemHovered() || ImGui::IsAnyMouseDown()) return;
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(8), px(5)});
  ImGui::PushFont(fonts_.small);
  ImGui::SetTooltip("%s", words.c_str());
  ImGui::PopFont();
  ImGui::PopStyleVar();
}

void Ui::label(const char* name, ImU32 color) {
  if (const auto width = std::exchange(unlabelled_width_, std::nullopt)) {
    ImGui::SetNextItemWidth(*width);
    return;
  }
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  text(name, color);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + px(100));
  ImGui::SetNextItemWidth(share(1));
}

float Ui::share(int count) const {
  const auto items = static_cast<float>(count);
  return std::floor((ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (items - 1)) /
                    items);
}

bool Ui::button(const std::string& name, float width, bool lit) {
  learn(name);
  if (lit) {
    ImGui::PushStyleColor(ImGuiCol_Button, colors::accent_fill);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(58, 122, 208, 255));
  }
  const bool pressed = ImGui::Button(name.c_str(), {width, 0.0F});
  ImGui::PopStyleColor(lit ? 2 : 0);
  mark(name);
  return pressed;
}

bool Ui::tool(const char* icon, const std::string& name, bool lit, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? colors::accent_fill : 0);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0F, ImGui::GetStyle().FramePadding.y});
  const bool pressed = ImGui::Button((icon + hidden(name.c_str())).c_str(), {px(30), 0.0F});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  ImGui::EndDisabled();
  mark(name);
  tooltip(name);
  return pressed;
}

std::optional<int> Ui::segments(std::span<const std::string> names, int current) {
  const int count = static_cast<int>(names.size());
  std::optional<int> pressed;
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(2), ImGui::GetStyle().ItemSpacing.y});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0F, ImGui::GetStyle().FramePadding.y});
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine();
    if (button(names[i], share(count - i), i == current)) pressed = i;
  }
  ImGui::PopStyleVar(2);
  return pressed;
}

int Ui::tabs(std::span<const std::string> names, int current) {
  const int count = static_cast<int>(names.size());
  const float width = std::floor(share(1) / static_cast<float>(count));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  int chosen = current;
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine(0.0F, 0.0F);
    if (ImGui::InvisibleButton(names[i].c_str(), {width, px(32)})) chosen = i;
    mark(names[i] + " tab");
    Rect tab = last_item();
    const Rect rule = tab.cut_bottom(px(2));
    list.AddRectFilled(im(rule.low), im(rule.high), i == current ? colors::accent : colors::control);
    ImGui::PushFont(fonts_.strong);
    list.AddText(im(tab.center() - vec(ImGui::CalcTextSize(names[i].c_str())) / 2.0F),
                 i == current || ImGui::IsItemHovered() ? colors::text : colors::dim, names[i].c_str());
    ImGui::PopFont();
  }
  return chosen;
}

void Ui::surface(const std::string& name, const Rect& rect) {
  ImGui::SetCursorScreenPos(im(rect.low));
  ImGui::InvisibleButton(name.c_str(), {std::max(rect.size().x, 1.0F), std::max(rect.size().y, 1.0F)},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  mark(name);
}

bool Ui::toggle(const char* name, bool& value) {
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const bool pressed = ImGui::InvisibleButton(name, {std::max(share(1), 1.0F), px(22)});
  mark(name);
  if (pressed) value = !value;
  const glm::vec2 end = last_item().at({1.0F, 0.5F});
  const ImU32 off = ImGui::IsItemHovered() ? colors::control_hovered : colors::control;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddText({corner.x, corner.y + px(3)}, ImGui::GetColorU32(colors::dim), name);
  list.AddRectFilled({end.x - px(34), end.y - px(9)}, {end.x, end.y + px(9)},
                     ImGui::GetColorU32(value ? colors::accent_fill : off), px(9));
  list.AddCircleFilled({end.x - px(value ? 9 : 25), end.y}, px(6),
                       ImGui::GetColorU32(value ? colors::text : colors::dim));
  return pressed;
}

bool Ui::filled_slider(const char* name, double fraction, ImGuiDataType type, void* value, const void* low,
                       const void* high, const char* format, ImGuiSliderFlags flags) {
  label(name);
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect track{corner, corner + glm::vec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(im(track.low), im(track.high), colors::control, px(4));
  list.PushClipRect(im(track.low), im(track.at({std::clamp(fraction, 0.0, 1.0), 1.0})), true);
  list.AddRectFilled(im(track.low), im(track.high), colors::with_alpha(colors::accent_fill, 170), px(4));
  list.PopClipRect();

  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, IM_COL32(255, 255, 255, 16));
  ImGui::PushStyleColor(ImGuiCol_FrameBgActive, IM_COL32(255, 255, 255, 16));
  const bool changed = ImGui::SliderScalar(hidden(name).c_str(), type, value, low, high, format,
                                           flags | ImGuiSliderFlags_AlwaysClamp);
  ImGui::PopStyleColor(3);
  mark(name);
  return changed;
}

bool Ui::slider(const char* name, double& value, double low, double high, const char* format,
                ImGuiSliderFlags flags) {
  const double fraction = (flags & ImGuiSliderFlags_Logarithmic) != 0
                              ? std::log(std::max(value, low) / low) / std::log(high / low)
                              : (value - low) / (high - low);
  return filled_slider(name, fraction, ImGuiDataType_Double, &value, &low, &high, format, flags);
}

bool Ui::slider(const char* name, int& value, int low, int high, const char* format) {
  const double fraction = (value - low + 1.0) / (high - low + 1.0);
  return filled_slider(name, fraction, ImGuiDataType_S32, &value, &low, &high, format, 0);
}

bool Ui::number(const char* name, double& value, double speed, double low, double high) {
  label(name);
  double edited = value;
  const bool changed = ImGui::DragScalar(hidden(name).c_str(), ImGuiDataType_Double, &edited,
                                         static_cast<float>(speed) / scale_, nullptr, nullptr, "%.5g",
                                         ImGuiSliderFlags_NoRoundToFormat);
  mark(name);
  tooltip("Drag, or double-click to type");
  if (!changed || !std::isfinite(edited)) return false;
  value = std::min(std::max(edited, low), high);
  return true;
}

bool Ui::magnitude(const char* name, double& value) {
  return number(name, value, value * 0.01,
                ImGui::IsMouseDragging(ImGuiMouseButton_Left) ? value / 2 : 1e-300);
}

bool Ui::vector(const char* name, glm::dvec3& value, double speed) {
  label(name);
  glm::dvec3 edited = value;
  const bool changed = ImGui::DragScalarN(hidden(name).c_str(), ImGuiDataType_Double, &edited.x, 3,
                                          static_cast<float>(speed) / scale_, nullptr, nullptr, "%.4g",
                                          ImGuiSliderFlags_NoRoundToFormat);
  mark(name);
  if (!changed || !std::isfinite(edited.x + edited.y + edited.z)) return false;
  value = edited;
  return true;
}

bool Ui::integers(const char* name, std::span<int> values, int low, int high) {
  label(name);
  const bool changed = ImGui::InputScalarN(hidden(name).c_str(), ImGuiDataType_S32, values.data(),
                                           static_cast<int>(values.size()));
  mark(name);
  for (int& value : values) value = std::clamp(value, low, high);
  return changed;
}

bool Ui::color(const char* name, glm::dvec3& value) {
  label(name);
  const float width = ImGui::CalcItemWidth();
  glm::vec3 edited(value);
  ImGui::PushID(name);
  if (ImGui::ColorButton("swatch", {edited.x, edited.y, edited.z, 1.0F}, ImGuiColorEditFlags_NoTooltip,
                         {width, 0.0F})) {
    ImGui::OpenPopup("picker");
  }
  mark(name);
  bool changed = false;
  if (begin_popup("picker")) {
    ImGui::SetNextItemWidth(px(220));
    changed = ImGui::ColorPicker3("##picker", &edited.x,
                                  ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                      ImGuiColorEditFlags_DisplayHex);
    mark("Colour picker");
    ImGui::EndPopup();
  }
  ImGui::PopID();
  if (changed) value = edited;
  return changed;
}

bool Ui::begin_menu(const char* name, const std::string& preview) {
  label(name);
  const glm::vec2 corner = vec(ImGui::GetCursorScreenPos());
  const Rect box{corner, corner + glm::vec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight())};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  mark(name, box);
  const bool open = ImGui::BeginCombo(hidden(name).c_str(), preview.c_str(),
                                      ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLargest);
  list.AddText({box.high.x - px(18), box.low.y + px(4)}, colors::dim, icons::down);
  if (open && closing_popups_) ImGui::CloseCurrentPopup();
  return open;
}

bool Ui::item(const std::string& name, bool selected, float width) {
  learn(name);
  // The name is drawn apart, since Dear ImGui would cut it at "##".
  const float left = ImGui::GetCursorScreenPos().x;
  ImGui::PushID(name.c_str());
  const bool pressed = ImGui::Selectable("##item", selected, 0, {width, 0.0F});
  ImGui::PopID();
  const Rect row = last_item();
  const ImVec4 clip(row.low.x, row.low.y, row.high.x, row.high.y);
  ImGui::GetWindowDrawList()->AddText(nullptr, 0.0F, {left, row.center().y - ImGui::GetFontSize() / 2},
                                      colors::text, name.c_str(), nullptr, 0.0F, &clip);
  mark(name);
  return pressed;
}

std::optional<int> Ui::choice(const char* name, std::span<const std::string> names, int current) {
  if (!begin_menu(name, names[current])) return std::nullopt;
  std::optional<int> chosen;
  for (int i = 0; i < static_cast<int>(names.size()); ++i) {
    if (item(names[i], i == current)) chosen = i;
  }
  ImGui::EndCombo();
  return chosen;
}

}  // namespace volrender::viewer
