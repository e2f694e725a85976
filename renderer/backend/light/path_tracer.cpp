#include "renderer/backend/light/path_tracer.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/passes/pass.hpp"
#include "renderer/backend/display.hpp"
#include "renderer/backend/star_light.hpp"

namespace volrender {
namespace {

/// The scene without what is applied to the finished paths.
Scene traced_part(Scene scene) {
  const Scene plain;
  scene.brightness = plain.brightness;
  scene.background = plain.background;
  scene.annotations = plain.annotations;
  scene.show_stars = plain.show_stars;
  return scene;
}

/// Dense matter wants small blocks, whose bounds are tight; thin matter large ones, of which a ray meets few.
int cells_per_block(const CellGrid& cells, double halvings_per_voxel) {
  constexpr std::size_t most_blocks = 3 << 20;
  constexpr int largest_edge = 16;
  constexpr double halvings_per_block = 12.0;
  int count = 1;
  const auto is_thin = [&] {
    const int edge = 2 * count * cells.edge;
    return edge <= largest_edge && edge * halvings_per_voxel <= halvings_per_block;
  };
  while (count_of((cells.size + count - 1) / count) > most_blocks || is_thin()) count *= 2;
  return count;
}

}  // namespace

void PathTracer::bound_extinction(const Scene& scene, const MarchSpace& space, const Media& media,
                                  const CellMap& cells) {
  const CellGrid& grid = cells.grid();
  MajorantJob job{.cells = grid.size, .channel_count = media.count()};
  double densest = 0.0;
  for (int i = 0; i < media.count(); ++i) {
    job.channels[i] = job_.channels[i];
    job.ranges[i] = cells.ranges(i);
    densest += media[i].curve().densest();
  }
  job.cells_per_block = cells_per_block(grid, densest / space.step());
  job.size = (grid.size + job.cells_per_block - 1) / job.cells_per_block;
  // More points than the least that would do make transmittance smooth, and find light in thin matter.
  job.slack = scene.mode == Mode::nebula ? 1.5f * std::max(job_.reddening.z, 1.0f) : 1.0f;
  job.least = static_cast<float>(16.0 / space.diameter());
  // Denser matter is as opaque, and floats could not tell its points apart.
  const double most_per_voxel = scene.mode == Mode::iso ? 16.0 : 128.0;
  job.most = static_cast<float>(
      std::max(std::min(most_per_voxel * space.step(), 0x1p22 / space.diameter()), 1.0 * job.least));

  const Buffer<float> spare = device_.allocate<float>(count_of(job.size));
  majorants_ = device_.allocate<float>(count_of(job.size));
  job.values = spare.get();
  device_.run(Pass{job}, job.size);
  device_.run(Pass{ClearanceJob{job.size, 0, spare.get(), majorants_.get()}}, job.size);
  device_.run(Pass{ClearanceJob{job.size, 1, majorants_.get(), spare.get()}}, job.size);
  device_.run(Pass{ClearanceJob{job.size, 2, spare.get(), majorants_.get()}}, job.size);
  job_.majorants = {job.size, job.cells_per_block * grid.edge, majorants_.get()};
}

void PathTracer::describe_light(const Scene& scene, const MarchSpace& space, const MarchParams& params) {
  const bool dust = scene.mode == Mode::nebula, solid = scene.mode == Mode::iso;
  job_.matter = dust ? Matter::dust : solid ? Matter::solid : Matter::scan;
  job_.albedo = dust ? glm::vec3(params.dust.albedo)
                     : params.surface.diffuse * (solid ? params.iso_color : glm::vec3(1.0f));
  job_.reddening = dust ? params.dust.reddening : glm::vec3(1.0f);
  job_.g = static_cast<float>(dust ? scene.dust.g : cloud_anisotropy);
  job_.surface = params.surface;
  job_.lift = static_cast<float>(1.0 / space.step());
  job_.emission = dust ? params.dust.emission : glm::vec3(0.0f);
  job_.sky = dust ? glm::dvec3(0.0) : scene.sky * (scene.material.ambient * traced_white);
  job_.core_radius = static_cast<float>(dust ? space.diameter() / 16.0 : 1.0 / space.step());
  job_.star_count = params.stars.count;
  for (int i = 0; i < job_.star_count; ++i) {
    const StarSource& source = params.stars.sources[i];
    const Star& star = scene.stars[i];
    job_.stars[i] = {source.position,
                     static_cast<float>(star.radius / space.step_length() * space.nearness_of(star.position)),
                     source.intensity, static_cast<float>(largest(source.intensity))};
  }
}

void PathTracer::update(const Scene& scene, const MarchSpace& space, const PixelRegion& region,
                        const MarchParams& params, const Media& media, const CellMap& cells) {
  // A pixel's paths must not depend on the region, even by rounding.
  job_.view = view_of(scene, space, {.size = scene.size}, device_.traits().tile, cells.grid().edge);
  job_.clip = params.clip;
  job_.nearest = params.nearest;
  job_.channel_count = params.channel_count;
  std::ranges::copy(params.channels, job_.channels);
  describe_light(scene, space, params);
  majorants_memo_.refresh({media.version(), scene.dust.rv},
                          [&] { bound_extinction(scene, space, media, cells); });
  paths_memo_.refresh({traced_part(scene), region.origin, region.size}, [&] {
    const std::size_t count = count_of({region.size, 1});
    if (region.size != job_.size) {
      job_.size = glm::ivec2(0);
      sums_ = device_.allocate<glm::dvec4>(count);
      pixels_ = device_.allocate<glm::vec4>(count);
    }
    job_.origin = region.origin;
    job_.size = region.size;
    job_.sums = sums_.get();
    job_.pixels = pixels_.get();
    paths_ = places_ = 0;
    wanted_paths_ = scene.samples;
  });
}

void PathTracer::run(TraceJob job, int paths) {
  job.first_path = paths_;
  job.end_path = std::min(paths_ + paths, wanted_paths_);
  job.place = {places_ % job.square, places_ / job.square};
  device_.run(Pass{job}, {(job.size + job.square - 1) / job.square, 1});
  places_ = (places_ + 1) % (job.square * job.square);
  if (places_ == 0) paths_ = job.end_path;
}

void PathTracer::trace(bool progressive) {
  // Short batches keep a window alive, and a display's watchdog quiet.
  const double batch_paths = device_.traits().has_texture_units ? 16 << 20 : progressive ? 1 << 16 : 1 << 26;
  const double per_pixel = batch_paths / static_cast<double>(count_of({job_.size, 1}));
  const int batch = static_cast<int>(std::clamp(per_pixel, 1.0, 1024.0));
  job_.square = static_cast<int>(std::ceil(1.0 / std::sqrt(per_pixel)));
  if (progressive) {
    if (!is_done())
      run(job_, std::clamp(paths_, 1, batch));  // The first frames after a change are the quickest
    return;
  }
  for (paths_ = places_ = 0; !is_done();) run(job_, batch);
}

void PathTracer::count_work(glm::vec4* work) {
  TraceJob job = job_;
  job.square = 1;
  job.counts_work = true;
  job.pixels = work;
  paths_ = places_ = 0;
  run(job, wanted_paths_);
  paths_ = 0;
}

float PathTracer::share_done() const {
  return static_cast<float>((paths_ + 1.0 * places_ / (job_.square * job_.square)) / wanted_paths_);
}

}  // namespace volrender
