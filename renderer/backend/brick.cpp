#include "renderer/backend/brick.hpp"

namespace volrender {

Brick::Brick(Device& device, const Media& media, const VoxelBox& box, int cell_edge)
    : device_(device), cell_edge_(cell_edge) {
  for (int i = 0; i < media.count(); ++i) {
    const TexelPlan& plan = media.source(i).texels;
    const Field& field = media.source(i).survey.field;
    if (is_used_in_place(device.traits(), plan, field, box)) {
      values_.push_back(texture_in_place(plan, field, box));
    } else {
      owned_.push_back(device.make_texture(box.size(), plan.format));
      values_.push_back(*owned_.back());
      fill_with_voxels(device, values_.back(), plan, field, box);
    }
  }
}

std::size_t Brick::bytes_for(const DeviceTraits& traits, const Media& media, const VoxelBox& box,
                             int cell_edge) {
  std::size_t bytes = CellMap::bytes_for(box.size(), cell_edge, media.count());
  for (int i = 0; i < media.count(); ++i) {
    const Source& source = media.source(i);
    if (is_used_in_place(traits, source.texels, source.survey.field, box)) continue;
    bytes += count_of(box.size()) * texel_bytes(source.texels.format);
  }
  return bytes;
}

std::size_t Brick::gradient_bytes_for(const Media& media, const VoxelBox& box) {
  return count_of(box.size()) * texel_bytes(TexelFormat::half4) * media.count();
}

void Brick::store_gradients(const Media& media, const Geometry& geometry) {
  gradients_.resize(media.count());
  for (int i = 0; i < media.count(); ++i) {
    Gradients& gradients = gradients_[i];
    const GradientPlan& plan = media[i].gradient_plan();
    gradients.memo.refresh(plan, [&] {
      if (!gradients.texture) gradients.texture = device_.make_texture(values_[i].size, plan.format);
      device_.run(GradientJob{values_[i].size, values_[i], *gradients.texture,
                              differences_to_gradient(geometry) * plan.scale,
                              steepest_difference(plan.scale)});
    });
  }
}

Channel Brick::channel(const Media& media, const MarchSpace& space, int i) const {
  Channel channel = media[i].channel();
  channel.values = values_[i];
  channel.packed_to_level = channel.to_level;
  if (gradients_.empty() || !gradients_[i].texture) return channel;
  channel.gradients = *gradients_[i].texture;
  channel.gradient_scale =
      static_cast<float>(space.step() * channel.to_level.scale / media[i].gradient_plan().scale);
  if (channel.gradients.format == TexelFormat::snorm16x4) {
    channel.packed_to_level = {2.0f * channel.to_level.zero - 1.0f, 0.5f * channel.to_level.scale};
  }
  return channel;
}

CellMap& Brick::cells() {
  if (!cells_) cells_.emplace(device_, values_, cell_edge_);
  return *cells_;
}

}  // namespace volrender
