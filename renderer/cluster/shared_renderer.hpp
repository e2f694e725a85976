#pragma once

#include "renderer/backend/renderer.hpp"
#include "renderer/cluster/world.hpp"

namespace volrender {

/// Whether ranks can each draw a slab of the volume. Traced light crosses slabs any number of times.
bool can_draw_slabs(const World& world, const Volume& volume, const Scene& scene);

/// Draws one frame with all the ranks: by slabs of the volume where it can, and otherwise by rows.
class SharedRenderer {
 public:
  SharedRenderer(const World& world, const RendererOptions& options, std::shared_ptr<const Volume> volume);

  /// Every rank calls it with the same scene and options. Only the leader has, and gets, `pixels`.
  void draw(const Scene& scene, const DrawOptions& options, std::span<std::byte> pixels);

 private:
  void draw_slab(const Scene& scene, DrawOptions options, const PixelRegion& region,
                 std::span<std::byte> pixels);
  void draw_rows(const Scene& scene, DrawOptions options, const PixelRegion& region,
                 std::span<std::byte> pixels);

  const World& world_;
  RendererOptions options_;
  std::shared_ptr<const Volume> volume_;
  std::optional<Renderer> renderer_;
  std::vector<RayState> mine_, layers_, joined_;
};

}  // namespace volrender
