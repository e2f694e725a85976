#include "renderer/backend/light/light_passes.hpp"

#include <algorithm>

#include "kernels/passes/pass.hpp"
#include "renderer/backend/light/star_spots.hpp"

namespace volrender {
namespace {

bool scatters(const Scene& scene, Scattering method) {
  return scene.mode == Mode::nebula && !is_traced(scene) && scene.scattering == method;
}

/// Whether the march must leave its pixels for a later pass.
bool needs_finishing(const Scene& scene) {
  return !is_traced(scene) && (shows_stars(scene) || scatters(scene, Scattering::multiresolution));
}

}  // namespace

void LightPasses::prepare(const Scene& scene, const MarchSpace& space, const PixelRegion& region,
                          StarLight& light, MarchParams& params) {
  space_ = space;
  region_ = region;
  field_ = light.field();
  params.dust.emission = glm::min(scene.dust.emission * scene.exposure, 1e30);
  if (scatters(scene, Scattering::multiple)) {
    if (!diffuse_) diffuse_.emplace(device_);
    diffuse_->update(scene, field_, !light.is_exact(), params);
  }
  if (scatters(scene, Scattering::multiresolution))
    levels_.update(scene, field_, params.stars, light.gain(scene.dust));
  const std::size_t count = count_of({region.size, 1});
  if (needs_finishing(scene) && count > pixel_capacity_) {
    pixels_ = device_.allocate<glm::vec4>(count);
    pixel_capacity_ = count;
  }
}

void LightPasses::draw(const Scene& scene, const MarchParams& params, const Target& target,
                       const DrawOptions& options, const March& march, FrameStats& stats) {
  const bool levelled = scatters(scene, Scattering::multiresolution);
  if (levelled) stats.levels = levels_.count();
  if (scatters(scene, Scattering::multiple)) diffuse_->look_from(scene.camera, *space_);
  const bool counting = target.format == PixelFormat::work;
  if (!is_traced(scene) && (counting || target.format == PixelFormat::partial || !needs_finishing(scene)))
    return march(target);

  const int level = levelled ? std::clamp(options.level.value_or(0), 0, levels_.count() - 1) : 0;
  if (is_traced(scene)) {
    if (counting) return tracer_.count_work(static_cast<glm::vec4*>(target.pixels));
    tracer_.trace(options.progressive);
    stats.done = tracer_.share_done();
    stats.exact = tracer_.is_done();
  } else if (level > 0) {
    levels_.show(level, params, region_, pixels_.get());
  } else {
    march({.size = target.size, .format = PixelFormat::linear, .pixels = pixels_.get()});
    if (levelled && !options.level) levels_.add_differences(params, region_, pixels_.get());
  }
  const glm::vec3 reddening = scene.mode == Mode::nebula ? params.dust.reddening : glm::vec3(1.0f);
  const StarSpots stars =
      shows_stars(scene) ? star_spots(device_, scene, *space_, region_, field_, reddening) : StarSpots{};
  const glm::vec4* const pixels = is_traced(scene) ? tracer_.pixels() : pixels_.get();
  device_.run(Pass{FinishJob{pixels, stars.spots.get(), stars.count, stars.blur, target}}, {target.size, 1});
}

}  // namespace volrender
