#pragma once

#include "renderer/backend/brick_cache.hpp"
#include "renderer/backend/brick_choice.hpp"
#include "renderer/backend/light/light_passes.hpp"

namespace volrender {

/// One volume on one device, with everything that scenes derive from it.
class Stage {
 public:
  Stage(Device& device, std::shared_ptr<const Volume> volume, const RendererOptions& options);

  const std::shared_ptr<const Volume>& volume() const { return volume_; }

  /// Rebuilds what the scene makes stale.
  void prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region, bool progressive);

  /// Draws what was prepared.
  void draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats);

 private:
  bool is_whole() const { return plan_->layout.places().size() == 1 && !options_.part; }
  void arrange_bricks(const Scene& scene, const PixelRegion& region);
  void describe_look(const Scene& scene, const PixelRegion& region);
  void gather_extinction(const Shadows::AddBrick& add_brick);
  /// Fetches a brick, brings what is derived from it up to date, and points `params` at it.
  void bind(int place, MarchParams& params);
  void march(const Target& target, const DrawOptions& options);
  void march_bricks(MarchParams params, const std::optional<glm::ivec2>& block);

  Device& device_;
  std::shared_ptr<const Volume> volume_;
  RendererOptions options_;
  Media media_;
  std::optional<BrickPlan> plan_;
  std::optional<BrickCache> cache_;
  Memo<std::pair<std::uint64_t, int>> voxels_memo_;  ///< Of the sources and the edge of their cells
  Memo<int> plan_memo_;                              ///< Of the halo
  std::vector<bool> visible_;
  VoxelBox occupied_;
  Memo<std::tuple<std::uint64_t, std::uint64_t, Crop, std::vector<ClipPlane>, bool>> visible_memo_;
  StarLight star_light_;
  LightPasses light_passes_;
  Buffer<RayState> states_;
  std::size_t state_count_ = 0;

  // Of the prepared frame.
  std::optional<MarchSpace> space_;
  std::vector<BrickInView> in_view_;
  KernelChoice choice_;
  std::optional<CellPurpose> cell_purpose_;
  bool stores_gradients_ = false;
  MarchParams params_{};
};

}  // namespace volrender
