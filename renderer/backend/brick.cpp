#include "renderer/backend/brick.hpp"

namespace volrender {

void Brick::clear() {
  cells_.reset();
  gradients_.clear();
  values_.clear();
}

const Texture& Brick::add_owned(const glm::ivec3& size, TexelFormat format) {
  OwnedTexture& owned = owned_[values_.size()];
  if (!owned) owned = device_.make_texture(size, format);
  return values_.emplace_back(*owned);
}

void Brick::load(const Media& media, const VoxelBox& box, Reuse reuse) {
  clear();
  for (int i = 0; i < media.count(); ++i) {
    const TexelPlan& plan = media.source(i).texels;
    const Field& field = media.source(i).survey.field;
    if (is_used_in_place(device_.traits(), plan, field, box)) {
      values_.push_back(texture_in_place(plan, field, box));
    } else {
      fill_with_voxels(device_, add_owned(box.size(), plan.format), plan, field, box, reuse);
    }
  }
}

void Brick::load(const Media& media, const glm::ivec3& size, PackStore& store,
                 std::span<const PackedTexels> packed) {
  clear();
  for (int i = 0; i < media.count(); ++i)
    store.unpack(packed[i], add_owned(size, media.source(i).texels.format));
}

std::vector<PackedTexels> Brick::pack(const Media& media, PackStore& store) const {
  std::vector<PackedTexels> packed;
  for (int i = 0; i < media.count(); ++i) {
    const std::optional<PackedTexels> channel = store.pack(values_[i], media.source(i).texels.unit);
    if (!channel) return {};
    packed.push_back(*channel);
  }
  return packed;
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
