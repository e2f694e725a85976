#pragma once

#include "renderer/cluster/world.hpp"
#include "renderer/output/bands.hpp"
#include "renderer/output/movie.hpp"

namespace volrender {

/// Writes a picture or a movie with all the ranks, each of which makes the same calls.
class SharedExport {
 public:
  /// `options` are those of the shot's renderer. Throws an Error if the ranks were given unlike work.
  SharedExport(const World& world, const RendererOptions& options, const Shot& shot,
               const std::optional<Animation>& animation, std::filesystem::path path);

  /// How the work is shared, for the user.
  const std::string& plan() const { return plan_; }

  /// As export_picture or export_movie. The leader is told how many pictures the job drew.
  int write(const MovieOptions& movie) const;

 private:
  void draw_frames_together(const std::function<void(const ExportOptions&)>& write) const;
  int share_pictures(const Animation& animation, MovieOptions movie) const;

  const World& world_;
  const RendererOptions& options_;
  Shot shot_;
  const std::optional<Animation>& animation_;
  std::filesystem::path path_;
  bool by_pictures_ = false;
  std::string plan_;
};

}  // namespace volrender
