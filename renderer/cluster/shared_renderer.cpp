#include "renderer/cluster/shared_renderer.hpp"

#include <tbb/parallel_for.h>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "renderer/backend/parts.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/channels.hpp"

namespace volrender {
namespace {

/// Its dot product with (x, y, 1) is positive for the pixels of a region whose rays run towards the last
/// slice. In perspective, rays on one side of the picture may run one way and those on the other side the
/// other.
glm::dvec3 slice_direction(const Volume& volume, const Scene& scene, const PixelRegion& region) {
  const glm::dmat3 to_index = glm::inverse(volume.geometry.axes);
  const glm::dvec3 forward = basis_of(scene.camera).forward;
  const auto rise = [&](double x, double y) {
    const glm::dvec2 pixel = glm::dvec2(region.origin) + glm::dvec2(x, y) + 0.5;
    const glm::dvec3 direction = ray_through(scene.camera, scene.size, pixel).direction;
    return (to_index * direction).z / glm::dot(direction, forward);
  };
  return {rise(1, 0) - rise(0, 0), rise(0, 1) - rise(0, 0), rise(0, 0)};
}

void read_frame(Renderer& renderer, PixelFormat format, std::span<std::byte> pixels) {
  if (format == PixelFormat::display) {
    renderer.read({reinterpret_cast<std::uint8_t*>(pixels.data()), pixels.size()});
  } else {
    renderer.read({reinterpret_cast<glm::vec4*>(pixels.data()), pixels.size() / sizeof(glm::vec4)});
  }
}

}  // namespace

bool can_draw_slabs(const World& world, const Volume& volume, const Scene& scene) {
  return scene.lighting != Lighting::traced && !projects_several_channels(scene) &&
         volume.dims.z >= world.size();
}

SharedRenderer::SharedRenderer(const World& world, const RendererOptions& options,
                               std::shared_ptr<const Volume> volume)
    : world_(world), options_(options), volume_(std::move(volume)) {}

void SharedRenderer::draw(const Scene& scene, const DrawOptions& options, std::span<std::byte> pixels) {
  const bool slabs = can_draw_slabs(world_, *volume_, scene);
  if (!renderer_ || slabs != options_.part.has_value()) {
    const auto [first, end] = world_.share_of(volume_->dims.z, world_.rank());
    options_.part.reset();
    if (slabs) {
      options_.part = VolumePart{static_cast<int>(first), static_cast<int>(end),
                                 [this](std::span<float> values) { world_.sum(values); },
                                 [this](std::span<double> values) { world_.take_lowest(values); }};
    }
    renderer_.emplace(options_);
  }
  const PixelRegion region = options.region.value_or(PixelRegion{.size = scene.size});
  slabs ? draw_slab(scene, options, region, pixels) : draw_rows(scene, options, region, pixels);
}

// Direct send: each rank joins all the slabs for an equal share of the pixels, so that what it sends and
// receives stays one frame however many ranks there are.
void SharedRenderer::draw_slab(const Scene& scene, DrawOptions options, const PixelRegion& region,
                               std::span<std::byte> pixels) {
  const PixelFormat format = std::exchange(options.format, PixelFormat::partial);
  mine_.resize(std::size_t{1} * region.size.x * region.size.y);
  renderer_->draw(volume_, scene, options);
  renderer_->read(mine_);

  const auto share = world_.share_of(mine_.size(), world_.rank());
  const std::size_t count = share.second - share.first;
  const std::size_t slabs = world_.size();
  layers_.resize(count * slabs);
  world_.exchange(std::as_bytes(std::span(mine_)), sizeof(RayState),
                  std::as_writable_bytes(std::span(layers_)));
  const glm::dvec3 direction = slice_direction(*volume_, scene, region);
  joined_.resize(count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    const glm::ivec3 pixel((share.first + i) % region.size.x, (share.first + i) / region.size.x, 1);
    const bool rising = glm::dot(direction, glm::dvec3(pixel)) > 0.0;
    RayState state{};
    for (std::size_t depth = 0; depth < slabs; ++depth) {
      state = join(scene.mode, state, layers_[(rising ? depth : slabs - 1 - depth) * count + i]);
    }
    joined_[i] = state;
  });
  world_.gather(std::as_bytes(std::span(joined_)), mine_.size(), sizeof(RayState),
                reinterpret_cast<std::byte*>(mine_.data()));

  if (!world_.leads()) return;
  options.format = format;
  options.joined = mine_;
  renderer_->draw(volume_, scene, options);
  read_frame(*renderer_, format, pixels);
}

void SharedRenderer::draw_rows(const Scene& scene, DrawOptions options, const PixelRegion& region,
                               std::span<std::byte> pixels) {
  const auto [first, end] = world_.share_of(region.size.y, world_.rank());
  const std::size_t row_bytes = region.size.x * pixel_bytes(options.format);
  std::vector<std::byte> rows((end - first) * row_bytes);
  if (!rows.empty()) {
    options.region =
        PixelRegion{region.origin + glm::ivec2(0, first), glm::ivec2(region.size.x, end - first)};
    renderer_->draw(volume_, scene, options);
    read_frame(*renderer_, options.format, rows);
  }
  world_.gather(rows, region.size.y, row_bytes, pixels.data());
}

}  // namespace volrender
