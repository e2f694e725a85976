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

  /// Follows some more paths if `progressive`, and otherwise all of them, afresh.
  void trace(bool progressive);

  /// Follows them all for PixelFormat::work.
  void count_work(glm::vec4* work);

  /// The means of the paths so far, exposed.
  const glm::vec4* pixels() const { return pixels_.get(); }
  bool is_done() const { return paths_ == wanted_paths_; }
  float share_done() const;

 private:
  void bound_extinction(const Scene& scene, const MarchSpace& space, const Media& media,
                        const CellMap& cells);
  void run(TraceJob job, int paths);
  void describe_light(const Scene& scene, const MarchSpace& space, const MarchParams& params);

  Device& device_;
  TraceJob job_{};
  Buffer<float> majorants_;
  Memo<std::pair<std::uint64_t, double>> majorants_memo_;
  Buffer<glm::dvec4> sums_;
  Buffer<glm::vec4> pixels_;
  int paths_ = 0;   ///< That every pixel has
  int places_ = 0;  ///< In each square, that have one more
  int wanted_paths_ = 0;
  Memo<std::tuple<Scene, glm::ivec2, glm::ivec2>> paths_memo_;
};

}  // namespace volrender
