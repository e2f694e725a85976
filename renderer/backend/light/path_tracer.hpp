#pragma once

#include "kernels/passes/trace_jobs.hpp"
#include "renderer/backend/cell_map.hpp"

namespace volrender {

/// Traced lighting. It keeps the paths of the last scene, so that a progressive frame can add to them.
class PathTracer {
 public:
  explicit PathTracer(Device& device) : device_(device) {}

  /// `params` is what the marcher would read.
  void update(const Scene& scene, const MarchSpace& space, const PixelRegion& region,
              const MarchParams& params, const Media& media, const CellMap& cells);

  /// Sets `pixels` to the mean of the paths, and gives the share of the scene's paths that it has. Unless it
  /// is progressive, it follows them all, afresh.
  float trace(const DrawOptions& options, glm::vec4* pixels);

 private:
  void bound_extinction(const Scene& scene, const MarchSpace& space, const Media& media,
                        const CellMap& cells);
  void describe_light(const Scene& scene, const MarchSpace& space, const MarchParams& params);

  Device& device_;
  TraceJob job_{};
  Buffer<float> majorants_;
  Memo<std::pair<std::uint64_t, double>> majorants_memo_;
  Buffer<glm::dvec4> sums_;
  glm::ivec2 size_{0};
  int paths_ = 0, wanted_paths_ = 0;
  Memo<std::tuple<Scene, glm::ivec2, glm::ivec2>> paths_memo_;
};

}  // namespace volrender
