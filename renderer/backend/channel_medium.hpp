#pragma once

#include "renderer/backend/march_space.hpp"
#include "renderer/backend/medium_curve.hpp"
#include "renderer/backend/texels.hpp"

namespace volrender {

/// The parts of a scene that decide what a voxel's value means.
struct MediumSettings {
  Mode mode = Mode::composite;
  std::vector<Transfer> transfers;  ///< One for each channel that is drawn
  Interpolation interpolation = Interpolation::linear;
  double density = 1.0;
  double iso_value = 0.0;
  double dust_extinction = 0.0;
  bool solid = false;

  bool operator==(const MediumSettings&) const = default;
};

MediumSettings medium_settings(const Scene& scene);

/// A channel's medium curve on a device, in each form that kernels read.
class ChannelMedium {
 public:
  ChannelMedium(Device& device, const MediumSettings& settings, const Transfer& transfer,
                const FieldSurvey& survey, const TexelPlan& texels, const Geometry& geometry,
                const MarchSpace& space);

  /// With everything but its textures of voxels and gradients.
  const Channel& channel() const { return channel_; }
  const MediumCurve& curve() const { return curve_; }
  /// For each knot of Channel::curve, how much the medium has changed below it.
  const double* variations() const { return variations_.get(); }
  const GradientPlan& gradient_plan() const { return gradient_plan_; }
  /// Whether only careful steps can draw it.
  bool needs_care() const { return needs_care_; }

  /// Adds TransferTable::texture, which only the baseline reads.
  void make_table_texture(Device& device);

 private:
  void upload_curve(Device& device);
  void upload_table(Device& device);

  MediumCurve curve_;
  std::vector<glm::dvec4> nodes_;
  Channel channel_;
  GradientPlan gradient_plan_;
  bool needs_care_ = false;
  Buffer<float> levels_;
  Buffer<Knot> knots_;
  Buffer<int> first_knots_;
  Buffer<double> variations_;
  Buffer<TableEntry> entries_;
  OwnedTexture table_texture_;
};

}  // namespace volrender
