#include "renderer/backend/brick.hpp"

namespace volrender {

void Brick::load(const Media& media, const VoxelBox& box, Reuse reuse) {
  cells_.reset();
  gradients_.clear();
  values_.clear();
  for (int i = 0; i < media.count(); ++i) {
    const TexelPlan& plan = media.source(i).texels;
    const Field& field = media.source(i).survey.field;
    if (is_used_in_place(device_.traits(), plan, field, box)) {
      values_.push_back(texture_in_place(plan, field, box));
    } else {
      if (!owned_[i]) owned_[i] = device_.make_texture(box.size(), plan.format);
      values_.push_back(*owned_[i]);
      fill_with_voxels(device_, values_.back(), plan, field, box, reuse);
    }
  }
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
