#pragma once

// How a channel's voxels become a texture. No value loses precision that a float would keep.

#include "renderer/backend/device.hpp"
#include "renderer/backend/field_survey.hpp"

namespace volrender {

/// A sampler reads (stored - offset) * scale.
struct TexelPlan {
  TexelFormat format = TexelFormat::float32;
  double offset = 0.0;
  double scale = 1.0;
  bool as_stored = false;  ///< Whether the texels' bytes are the voxels'
  std::uint16_t unit = 1;  ///< What integer voxels are multiplied by

  double texel_of(double stored) const { return (stored - offset) * scale; }
};

TexelPlan plan_texels(const FieldSurvey& survey, const DeviceTraits& traits);

/// Whether the device reads the box where it lies, so that it takes no memory.
bool is_used_in_place(const DeviceTraits& traits, const TexelPlan& plan, const Field& field,
                      const VoxelBox& box);

/// A view of a box that is used in place.
Texture texture_in_place(const TexelPlan& plan, const Field& field, const VoxelBox& box);

void fill_with_voxels(Device& device, const Texture& texture, const TexelPlan& plan, const Field& field,
                      const VoxelBox& box, Reuse reuse);

/// How gradients are stored beside the values, on a device with texture units.
struct GradientPlan {
  TexelFormat format = TexelFormat::half4;
  double scale = 1.0;  ///< From texels per smallest voxel spacing to what is stored

  bool operator==(const GradientPlan&) const = default;
};

/// `window` is the width of the stored values over which the medium changes.
GradientPlan plan_gradients(const FieldSurvey& survey, const TexelPlan& texels, const Geometry& geometry,
                            double window);

/// The largest difference of texels that can be multiplied by `scale` and squared.
float steepest_difference(double scale);

/// From differences of two voxels along each index axis to change per smallest spacing along each world axis.
glm::dmat3 differences_to_gradient(const Geometry& geometry);

}  // namespace volrender
