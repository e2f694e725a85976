#include "renderer/backend/stage.hpp"

#include <algorithm>

namespace volrender {
namespace {

bool uses_gradients(const Scene& scene) {
  const auto fades = [](const Transfer& transfer) { return transfer.gradient_opacity.has_value(); };
  return scene.mode == Mode::composite && !is_traced(scene) &&
         (scene.lighting != Lighting::none || std::ranges::any_of(scene.transfers, fades));
}

}  // namespace

Stage::Stage(Device& device, std::shared_ptr<const Volume> volume, const RendererOptions& options)
    : device_(device),
      volume_(std::move(volume)),
      options_(options),
      media_(device, *volume_),
      star_light_(device),
      light_passes_(device) {}

void Stage::describe_look(const Scene& scene, const MarchSpace& space) {
  params_.clip = clip_of(scene, space);
  params_.least_transmittance = static_cast<float>(1.0 - scene.stop_opacity);
  params_.nearest = scene.interpolation == Interpolation::nearest;
  const Material& material = scene.material;
  params_.surface = {static_cast<float>(material.ambient), static_cast<float>(material.diffuse),
                     static_cast<float>(material.specular), static_cast<float>(material.shininess)};
  if (scene.mode == Mode::iso) params_.iso_color = evaluate(scene.transfers.front(), scene.iso_value).color;
  params_.dust = {static_cast<float>(media_[0].curve().densest()), reddening_of(scene.dust.rv),
                  static_cast<float>(scene.dust.albedo)};
}

void Stage::prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region) {
  const DeviceTraits& traits = device_.traits();
  const MarchSpace space(*volume_, scene.step);
  const bool plain = is_plain(choice.variant.style);
  const int cell_edge = cell_edge_for(volume_->dims, traits);
  choice_ = choice;
  media_.update(scene, space);
  if (plain && traits.has_texture_units) media_.make_table_textures();

  const VoxelBox box{glm::ivec3(0), volume_->dims};
  brick_memo_.refresh(media_.sources_version(), [&] {
    brick_.reset();
    const std::size_t room = options_.memory_limit_bytes.value_or(device_.free_bytes() / 10 * 8);
    gradients_fit_ =
        traits.has_texture_units &&
        Brick::bytes_for(traits, media_, box, cell_edge) + Brick::gradient_bytes_for(media_, box) <= room;
    brick_.emplace(device_, media_, box, cell_edge);
  });
  const bool shaded = uses_gradients(scene);
  if (shaded && !plain && gradients_fit_) brick_->store_gradients(media_, volume_->geometry);

  params_.view = view_of(scene, space, region, traits.tile, cell_edge);
  describe_look(scene, space);
  params_.channel_count = media_.count();
  params_.always_careful = shaded && traits.has_texture_units && !gradients_fit_;
  for (int i = 0; i < media_.count(); ++i) {
    params_.channels[i] = brick_->channel(media_, space, i);
    params_.always_careful = params_.always_careful || media_[i].needs_care();
  }
  if (!plain && scene.mode != Mode::average && !is_traced(scene)) {
    const int bound_radius =
        is_projection(scene.mode) ? widest_slab_reach(params_.view, scene, space, cell_edge) : 0;
    params_.cells = brick_->cells().update(media_, space, {shaded, bound_radius});
  }
  params_.stars.count = 0;
  if (has_star_loop(choice.kind)) {
    const auto gather = [&](ExtinctionJob& job) {
      std::ranges::copy(params_.channels, job.channels);
      device_.run(job);
    };
    star_light_.update(scene, media_, space, plain, gather, params_.stars);
  }
  light_passes_.prepare(scene, space, region, star_light_, params_);
  if (is_traced(scene)) light_passes_.tracer().update(scene, space, region, params_, media_, brick_->cells());
}

void Stage::draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats) {
  light_passes_.draw(
      scene, params_, target, options, [&](const Target& to) { march(to, options.block); }, stats);
}

void Stage::march(const Target& target, const std::optional<glm::ivec2>& block) {
  params_.target = target;
  device_.march(choice_, params_, block);
}

}  // namespace volrender
