#include "renderer/backend/media.hpp"

namespace volrender {

const Source& Media::survey(const SourceKey& key) {
  if (const auto found = surveyed_.find(key); found != surveyed_.end()) return found->second;
  constexpr std::size_t most_kept = 256;
  if (surveyed_.size() >= most_kept) {
    std::erase_if(surveyed_, [&](const auto& entry) { return entry.first.second != key.second; });
  }
  const Field field = volume_.field(key.first, key.second);
  const VoxelBox box{glm::ivec3(0), field.dims};
  Source source{.survey = {field, range_of(field, box), probes_of(field, box, volume_.geometry)}};
  source.texels = plan_texels(source.survey, device_.traits());

  return surveyed_[key] = std::move(source);
}

void Media::update(const Scene& scene, const MarchSpace& space) {
  settings_ = medium_settings(scene);
  std::vector<SourceKey> keys;
  for (const Transfer& transfer : settings_.transfers) keys.emplace_back(transfer.channel, scene.frame);
  sources_memo_.refresh(keys, [&] {
    sources_.clear();
    for (const SourceKey& key : keys) sources_.push_back(&survey(key));
  });
  media_memo_.refresh({sources_version(), settings_, scene.step}, [&] {
    media_.clear();
    for (int i = 0; i < count(); ++i) {
      media_.emplace_back(device_, settings_, settings_.transfers[i], source(i).survey, source(i).texels,
                          volume_.geometry, space);
    }
  });
}

void Media::make_table_textures() {
  for (ChannelMedium& medium : media_) medium.make_table_texture(device_);
}

}  // namespace volrender
