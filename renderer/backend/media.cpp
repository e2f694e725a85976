#include "renderer/backend/media.hpp"

#include <algorithm>

#include "renderer/backend/brick_layout.hpp"

namespace volrender {

const Source& Media::survey(const SourceKey& key) {
  if (const auto found = surveyed_.find(key); found != surveyed_.end()) return found->second;
  const auto [frame, channel, halo] = key;
  constexpr std::size_t most_kept = 64;
  if (surveyed_.size() >= most_kept) {
    std::erase_if(surveyed_,
                  [&key](const auto& entry) { return std::get<0>(entry.first) != std::get<0>(key); });
  }
  FieldSurvey survey = survey_field(volume_.field(channel, frame), volume_.geometry, part_, halo);
  const TexelPlan texels = plan_texels(survey, device_.traits());
  return surveyed_.emplace(key, Source{std::move(survey), texels}).first->second;
}

void Media::update(const Scene& scene, const MarchSpace& space) {
  settings_ = medium_settings(scene);
  std::vector<SourceKey> keys;
  for (const Transfer& transfer : settings_.transfers) {
    keys.emplace_back(scene.frame, transfer.channel, part_ ? halo_for(space) : 0);
  }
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

int Media::widest_texel_bytes() const {
  int widest = 1;
  for (const Source* source : sources_) widest = std::max(widest, texel_bytes(source->texels.format));
  return widest;
}

void Media::make_table_textures() {
  for (ChannelMedium& medium : media_) medium.make_table_texture(device_);
}

}  // namespace volrender
