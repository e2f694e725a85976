#include "renderer/backend/texels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <glm/matrix.hpp>

namespace volrender {
namespace {

constexpr double largest_unorm16 = 65535.0;

bool is_integer(VoxelType type) { return type < VoxelType::float32; }

template <class T>
void convert_row(const T* values, int count, const TexelPlan& plan, std::byte* texels) {
  if (plan.as_stored) {
    std::memcpy(texels, values, count * sizeof(T));
  } else if (plan.format == TexelFormat::float32) {
    std::transform(values, values + count, reinterpret_cast<float*>(texels),
                   [plan](T value) { return static_cast<float>(plan.texel_of(static_cast<double>(value))); });
  } else if constexpr (std::is_integral_v<T>) {
    const auto offset = static_cast<std::uint16_t>(static_cast<std::int64_t>(plan.offset));
    const std::uint16_t factor = plan.unit;
    std::transform(values, values + count, reinterpret_cast<std::uint16_t*>(texels), [=](T value) {
      return static_cast<std::uint16_t>(unsigned{static_cast<std::uint16_t>(value - offset)} * factor);
    });
  }
}

}  // namespace

TexelPlan plan_texels(const FieldSurvey& survey, const DeviceTraits& traits) {
  const VoxelType type = survey.field.type;
  const StoredRange& range = survey.range;
  if (type == VoxelType::uint8) return {TexelFormat::unorm8, 0.0, 1.0 / 255.0, true};
  if (type == VoxelType::float32) return {TexelFormat::float32, 0.0, 1.0, true};
  if (!traits.has_texture_units) {
    if (type == VoxelType::uint16) return {TexelFormat::unorm16, 0.0, 1.0 / largest_unorm16, true};
    if (type == VoxelType::int16) return {TexelFormat::snorm16, 0.0, 1.0 / 32767.0, true};
  }
  if (range.empty()) return {};
  const double magnitude = std::max(-range.low, range.high);
  if (is_integer(type) && range.width() <= largest_unorm16 && magnitude < 0x1p53) {
    // Texture units round what they interpolate to 16 bits, so the values are spread over all of them.
    const double factor = std::floor(largest_unorm16 / std::max(range.width(), 1.0));
    return {TexelFormat::unorm16, range.low, factor / largest_unorm16, false,
            static_cast<std::uint16_t>(factor)};
  }
  // Far enough from both ends of the floats for outliers on either side.
  constexpr int largest_exponent = 60;
  const int exponent = magnitude > 0.0 ? std::max(std::ilogb(magnitude), -900) : largest_exponent;
  return {TexelFormat::float32, std::clamp(0.0, range.low, range.high),
          std::ldexp(1.0, largest_exponent - exponent)};
}

bool is_used_in_place(const DeviceTraits& traits, const TexelPlan& plan, const Field& field,
                      const VoxelBox& box) {
  return !traits.has_texture_units && plan.as_stored && box.size().x == field.dims.x &&
         box.size().y == field.dims.y;
}

Texture texture_in_place(const TexelPlan& plan, const Field& field, const VoxelBox& box) {
  const std::size_t offset = std::size_t{1} * box.low.z * field.dims.y * field.dims.x * size_of(field.type);
  return {.texels = const_cast<std::byte*>(field.voxels) + offset, .size = box.size(), .format = plan.format};
}

void fill_with_voxels(Device& device, const Texture& texture, const TexelPlan& plan, const Field& field,
                      const VoxelBox& box, Reuse reuse) {
  with_voxel_type(field.type, [&]<class T>(T) {
    device.refill(
        texture,
        [&](int y, int z, std::byte* texels) {
          convert_row(row_of<T>(field, box, y, z), box.size().x, plan, texels);
        },
        reuse);
  });
}

glm::dmat3 differences_to_gradient(const Geometry& geometry) {
  return 0.5 * glm::transpose(glm::inverse(geometry.axes / geometry.smallest_spacing()));
}

GradientPlan plan_gradients(const FieldSurvey& survey, const TexelPlan& texels, const Geometry& geometry,
                            double window) {
  // With three bits to spare, 16-bit integers hold both the value and the faintest gradient.
  constexpr double widest_packed_range = 8191.0;
  if (texels.format != TexelFormat::float32 && survey.range.width() <= widest_packed_range) {
    const glm::dmat3 map = differences_to_gradient(geometry);
    const glm::dvec3 largest = glm::abs(map[0]) + glm::abs(map[1]) + glm::abs(map[2]);
    return {TexelFormat::snorm16x4, 1.0 / std::max({largest.x, largest.y, largest.z})};
  }
  // Halves have a range of 2^30. Gradients far steeper than the window are those of outliers.
  std::vector<Probe> probes = survey.probes;
  double steep = survey.range.width(), usual = 0.0;
  if (!probes.empty()) {
    const auto middle = probes.begin() + std::ssize(probes) / 2;
    std::ranges::nth_element(probes, middle, {}, &Probe::slope);
    steep = std::ranges::max(probes, {}, &Probe::slope).slope;
    usual = middle->slope;
  }
  steep = std::min(steep, std::max(64.0 * window, usual)) * texels.scale;
  // In coarse stages, so that few edits of the window need new gradients.
  const int exponent = steep > 0.0 ? std::clamp(std::ilogb(steep) & ~3, -116, 124) : 0;
  // In units of the usual gradient, the halves are rounded alike whatever the scale of the values.
  const double mantissa = std::isnormal(usual) ? std::ldexp(usual, -std::ilogb(usual)) : 1.0;
  return {TexelFormat::half4, std::ldexp(1.0, 4 - exponent) / mantissa};
}

float steepest_difference(double scale) { return static_cast<float>(std::min(1e15 / std::abs(scale), 1e38)); }

}  // namespace volrender
