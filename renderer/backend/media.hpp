#pragma once

#include <map>

#include "renderer/backend/channel_medium.hpp"
#include "renderer/backend/memo.hpp"

namespace volrender {

/// One channel of one time frame, as the back end stores it.
struct Source {
  FieldSurvey survey;
  TexelPlan texels;
};

/// The channels that a scene draws from one volume, and what their values mean.
class Media {
 public:
  Media(Device& device, const Volume& volume, const std::optional<VolumePart>& part)
      : device_(device), volume_(volume), part_(part) {}

  void update(const Scene& scene, const MarchSpace& space);

  int count() const { return static_cast<int>(sources_.size()); }
  const Source& source(int i) const { return *sources_[i]; }
  const ChannelMedium& operator[](int i) const { return media_[i]; }
  const MediumSettings& settings() const { return settings_; }
  int widest_texel_bytes() const;
  void make_table_textures();

  /// Changes when other voxels are drawn.
  std::uint64_t sources_version() const { return sources_memo_.version(); }
  /// Changes when the sources or their meaning do, or the step.
  std::uint64_t version() const { return media_memo_.version(); }

 private:
  using SourceKey = std::tuple<int, int, int>;  ///< Frame, channel, and the halo of a part

  const Source& survey(const SourceKey& key);

  Device& device_;
  const Volume& volume_;
  const std::optional<VolumePart>& part_;
  std::map<SourceKey, Source> surveyed_;
  std::vector<const Source*> sources_;
  Memo<std::vector<SourceKey>> sources_memo_;
  MediumSettings settings_;
  std::vector<ChannelMedium> media_;
  Memo<std::tuple<std::uint64_t, MediumSettings, double>> media_memo_;
};

}  // namespace volrender
