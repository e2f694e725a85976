#pragma once

#include "renderer/scene/transfer.hpp"
#include "renderer/viewer/ui.hpp"
#include "renderer/volume/distribution.hpp"

namespace volrender::viewer {

/// Fills `rect` with the function's colours over `range`.
void paint_colors(const Transfer& transfer, const ValueRange& range, const Rect& rect);

/// Edits a transfer function over its histogram. Opacity and colour have points of their own here, so that
/// a colour map's many stops do not get in the way of a simple opacity ramp.
class TransferEditor {
 public:
  void draw(Ui& ui, Transfer& transfer, const Distribution& distribution);
  void delete_selected();

 private:
  enum class Curve { opacity, color };

  Transfer& points_of(Curve curve) { return curve == Curve::opacity ? opacities_ : colors_; }
  void split(const Transfer& transfer);
  void choose_axis(const Transfer& transfer, const Distribution& distribution);
  glm::vec2 place_of(Curve curve, const TransferPoint& point, const Rect& rect) const;
  double value_at(float x, const Rect& rect) const;
  void paint_plot(Ui& ui, const Rect& rect, const Transfer& transfer, const Distribution& distribution) const;
  void edit_points(Ui& ui, Curve curve, const Rect& rect);
  void move_selected(double value);
  void edit_window(Ui& ui, const Rect& rect, const Transfer& transfer);
  void edit_numbers(Ui& ui, const Transfer& transfer);
  void stretch(const ValueRange& from, const ValueRange& to);

  Transfer opacities_;
  Transfer colors_;
  std::vector<TransferPoint> combined_;  ///< What those two were last made from, or made into
  bool changed_ = false;
  ValueRange axis_;
  bool zoomed_ = false;
  Curve curve_ = Curve::opacity;  ///< Of the selected point
  std::size_t selected_ = 0;
  TransferPoint gripped_;  ///< The point being dragged, as it was at first
  int window_part_ = 0;    ///< Being dragged: -1 for its low end, 1 for its high end, 0 for all of it
};

}  // namespace volrender::viewer
