#pragma once

#include "kernels/passes/picture_jobs.hpp"
#include "renderer/backend/device.hpp"
#include "renderer/backend/light/light_field.hpp"
#include "renderer/backend/march_space.hpp"

namespace volrender {

/// The images of the stars that the camera sees, each dimmed by the matter in front of it.
struct StarSpots {
  Buffer<Spot> spots;
  int count = 0;
  float blur = 1.0f;  ///< As in FinishJob
};

StarSpots star_spots(Device& device, const Scene& scene, const MarchSpace& space, const PixelRegion& region,
                     const LightField& field, const glm::vec3& reddening);

}  // namespace volrender
