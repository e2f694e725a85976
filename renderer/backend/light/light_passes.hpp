#pragma once

#include "renderer/backend/light/diffuse_light.hpp"
#include "renderer/backend/light/levels.hpp"
#include "renderer/backend/light/path_tracer.hpp"
#include "renderer/backend/star_light.hpp"

namespace volrender {

/// What a frame needs before the march, after it or in its place: multiple scattering, the multi-resolution
/// pass, traced lighting and the stars' own images.
class LightPasses {
 public:
  using March = std::function<void(const Target& target)>;

  explicit LightPasses(Device& device) : device_(device), levels_(device), tracer_(device) {}

  /// Rebuilds what the scene makes stale, and completes `params.dust`.
  void prepare(const Scene& scene, const MarchSpace& space, const PixelRegion& region, StarLight& light,
               MarchParams& params);

  /// A traced scene must also update this.
  PathTracer& tracer() { return tracer_; }

  /// Draws the scene that was prepared.
  void draw(const Scene& scene, const MarchParams& params, const Target& target, const DrawOptions& options,
            const March& march, FrameStats& stats);

 private:
  Device& device_;
  std::optional<DiffuseLight> diffuse_;
  Levels levels_;
  PathTracer tracer_;
  std::optional<MarchSpace> space_;
  PixelRegion region_;
  LightField field_;
  Buffer<glm::vec4> pixels_;
  std::size_t pixel_capacity_ = 0;
};

}  // namespace volrender
