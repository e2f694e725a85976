#pragma once

#include "kernels/passes/diffuse_jobs.hpp"
#include "renderer/backend/device.hpp"
#include "renderer/backend/light/light_field.hpp"
#include "renderer/backend/march_space.hpp"
#include "renderer/backend/memo.hpp"

namespace volrender {

/// The light in a nebula that has been scattered before, found by following photons.
class DiffuseLight {
 public:
  explicit DiffuseLight(Device& device);

  /// Follows photons if the dust or the stars have changed, and completes `params.dust`. A `rough` field gets
  /// few.
  void update(const Scene& scene, const LightField& field, bool rough, MarchParams& params);

  /// Turns the photons' tracks into the light that dust sends to this camera.
  void look_from(const Camera& camera, const MarchSpace& space);

 private:
  void lay_out(const LightField& field);
  void follow_photons(const Scene& scene, const LightField& field, int photon_count,
                      const MarchParams& params);

  Device& device_;
  DiffuseJob job_{};
  Buffer<std::uint32_t> tallies_;
  OwnedTexture noisy_, texture_;
  double light_per_exposure_ = 0.0;  ///< Of a texel of 1
  Memo<std::tuple<std::uint64_t, std::vector<Star>, Dust, double, bool, bool>> memo_;
};

}  // namespace volrender
