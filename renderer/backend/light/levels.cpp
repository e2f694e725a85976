#include "renderer/backend/light/levels.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/passes/pass.hpp"

namespace volrender {
namespace {

constexpr float fewest_cells = 4.0f;  ///< Along the longest side of the coarsest level
constexpr int fewest_pixels = 128;    ///< Along the shorter side, below which pictures are not halved
constexpr int table_rows = 64;

/// Where a pixel's centre is in a picture with `pitch` times as many pixels.
glm::dvec2 rescaled(const glm::ivec2& pixel, double pitch) { return (glm::dvec2(pixel) + 0.5) * pitch - 0.5; }

}  // namespace

Texture Levels::shrunk(const Texture& from, const glm::ivec3& nodes) {
  if (nodes == from.size) return from;
  textures_.push_back(device_.make_texture(nodes, from.format));
  device_.run(Pass{ShrinkJob{from, *textures_.back()}}, nodes);
  return *textures_.back();
}

void Levels::shrink_volumes(const LightField& field, const StarField& stars) {
  levels_.clear();
  textures_.clear();
  const double longest = largest(field.sides());
  Level level{field.grid.texture, {stars.depths, stars.depths + (stars.count + 3) / 4}};
  for (int number = 1; std::ldexp(voxel_steps_, number) * fewest_cells < 1.4 * longest; ++number) {
    const glm::ivec3 nodes = field.cells_of(std::ldexp(voxel_steps_, number)) + 1;
    level.extinctions = shrunk(level.extinctions, nodes);
    for (Texture& depths : level.depths) depths = shrunk(depths, nodes);
    levels_.push_back(level);
  }
}

void Levels::update(const Scene& scene, const LightField& field, const StarField& stars,
                    const ScatterGain& gain) {
  grid_ = field.grid;
  voxel_steps_ = static_cast<float>(1.0 / scene.step);
  picture_side_ = std::min(scene.size.x, scene.size.y);
  volumes_memo_.refresh({field.version, scene.stars, stars.depths[0].format},
                        [&] { shrink_volumes(field, stars); });
  tables_memo_.refresh({scene.dust.albedo, scene.dust.g}, [&] {
    // A picture is linear in its table, so one march with the difference of two tables gives that of their
    // pictures. It is never negative, and has none of the error of the coarser volume in the finer one's
    // light.
    const auto table = [&](double share_of_finer) {
      return scatter_table(device_, true, table_rows, glm::dvec3(1.0), [&](double from_peak, double depth) {
        const double cosine = from_peak * stars.angle_sign;
        return henyey_greenstein(cosine, scene.dust.g) *
               std::max(gain(cosine, depth) - share_of_finer * gain(cosine, 0.5 * depth), 0.0);
      });
    };
    whole_table_ = table(0.0);
    difference_table_ = table(1.0);
  });
}

Levels::Window Levels::window_under(const Window& finer, int number) {
  Window window{.shrink = 1 << number};
  while (window.shrink > 1 && picture_side_ < fewest_pixels * window.shrink) window.shrink /= 2;
  const double pitch = 1.0 * finer.shrink / window.shrink;
  const glm::ivec2 first(glm::floor(rescaled(finer.region.origin, pitch)));
  const glm::ivec2 last(glm::floor(rescaled(finer.region.origin + finer.region.size - 1, pitch)));
  window.region = {first, last - first + 2};
  window.owned = device_.allocate<glm::vec4>(count_of({window.region.size, 1}));
  window.pixels = window.owned.get();
  return window;
}

void Levels::draw(int number, MarchParams params, const PixelRegion& region, const Window& window,
                  const Texture& table) {
  const Level& level = levels_[number - 1];
  const float stretch = std::ldexp(1.0f, number);  // Of a step, and so of march space
  const auto shrink = static_cast<float>(window.shrink);
  const glm::mat3 to_finest_pixels{
      {shrink, 0.0f, 0.0f},
      {0.0f, shrink, 0.0f},
      {rescaled(window.region.origin, shrink) - glm::dvec2(region.origin), 1.0f}};
  const glm::vec3 last_node(level.extinctions.size - 1);
  const glm::vec3 pitch = last_node / glm::vec3(grid_.texture.size - 1);
  const glm::mat3& linear = grid_.from_march.linear;
  const Affine to_nodes{glm::mat3(linear[0] * pitch, linear[1] * pitch, linear[2] * pitch) * stretch,
                        (grid_.from_march.offset - 0.5f) * pitch + 0.5f};

  params.target = {.size = window.region.size, .format = PixelFormat::linear, .pixels = window.pixels};
  params.view = {.origin = params.view.origin * to_finest_pixels / stretch,
                 .direction = params.view.direction * to_finest_pixels,
                 .to_voxels = to_nodes};
  params.clip = {.low = glm::vec3(0.5f), .high = last_node + 0.5f};
  params.piece = {};
  params.nearest = false;
  params.channels[0] = {.values = level.extinctions};
  params.dust.extinction = stretch;
  StarField& stars = params.stars;
  stars.to_shadow = to_nodes;
  stars.table = table;
  stars.local_length = voxel_steps_;
  std::ranges::copy(level.depths, stars.depths);
  for (StarSource& source : std::span(stars.sources, stars.count)) {
    source.position /= stretch;
    source.intensity /= stretch * stretch;
  }
  // The baseline needs no cells, and these marches are small.
  device_.march({Kind::nebula, {Style::baseline, 1}}, params, std::nullopt);
}

void Levels::enlarge(const Window& from, const Window& to, bool replaces) {
  const double pitch = 1.0 * to.shrink / from.shrink;
  device_.run(Pass{EnlargeJob{to.pixels, to.region.size.x, from.pixels, from.region.size,
                              rescaled(to.region.origin, pitch) - glm::dvec2(from.region.origin),
                              static_cast<float>(pitch), replaces}},
              {to.region.size, 1});
}

void Levels::add_differences(const MarchParams& finest, const PixelRegion& region, glm::vec4* pixels) {
  MarchParams params = finest;
  params.dust.emission = glm::vec3(0.0f);
  std::vector<Window> windows{{1, region, pixels}};
  for (int number = 1; number < count(); ++number) {
    windows.push_back(window_under(windows.back(), number));
    draw(number, params, region, windows.back(), *difference_table_);
  }
  for (int number = count() - 1; number > 0; --number) enlarge(windows[number], windows[number - 1], false);
}

void Levels::show(int number, const MarchParams& finest, const PixelRegion& region, glm::vec4* pixels) {
  const Window frame{1, region, pixels};
  const Window window = window_under(frame, number);
  draw(number, finest, region, window, *whole_table_);
  enlarge(window, frame, true);
}

}  // namespace volrender
