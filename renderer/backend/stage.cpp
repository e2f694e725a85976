#include "renderer/backend/stage.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

bool uses_gradients(const Scene& scene) {
  const auto fades = [](const Transfer& transfer) { return transfer.gradient_opacity.has_value(); };
  return scene.mode == Mode::composite && !is_traced(scene) &&
         (scene.lighting != Lighting::none || std::ranges::any_of(scene.transfers, fades));
}

void limit_to(Piece& piece, const PixelRegion& footprint) {
  piece.low = footprint.origin;
  piece.high = footprint.origin + footprint.size;
}

}  // namespace

Stage::Stage(Device& device, std::shared_ptr<const Volume> volume, const RendererOptions& options)
    : device_(device),
      volume_(std::move(volume)),
      options_(options),
      media_(device, *volume_, options_.part),
      star_light_(device),
      light_passes_(device) {}

void Stage::arrange_bricks(const Scene& scene, const PixelRegion& region) {
  voxels_memo_.refresh({media_.sources_version(), cell_edge_for(volume_->dims, device_.traits(), scene.mode)},
                       [&] {
                         cache_.reset();
                         plan_.reset();
                         plan_memo_.forget();
                       });
  // One brick of the whole volume has no halo, so a new step costs it nothing.
  if (!plan_ || !is_whole()) {
    const int halo = halo_for(*space_);
    plan_memo_.refresh(halo, [&] {
      cache_.reset();
      plan_.reset();
      plan_ = plan_bricks(device_, options_, media_, halo);
      cache_.emplace(device_, media_, *plan_);
    });
  }
  if (is_traced(scene) && !is_whole()) {
    throw Error(fmt::format(
        "Traced lighting needs the whole volume in one texture, in {} of memory. Use --lighting stars.",
        size_text(plan_->whole_bytes)));
  }
  visible_memo_.refresh(
      {plan_memo_.version(), media_.version(), scene.crop, scene.clip_planes, scene.cutaway}, [&] {
        visible_ = visible_bricks(plan_->layout, media_, scene, *space_);
        if (is_whole()) occupied_ = occupied_box(media_, volume_->dims);
      });
  in_view_ = bricks_in_view(plan_->layout, visible_, scene, *space_, region);
  std::vector<int> wanted;
  std::ranges::transform(in_view_, std::back_inserter(wanted), &BrickInView::place);
  if (plan_->capacity >= visible_.size()) {
    for (int place = 0; place < std::ssize(visible_); ++place) {
      if (visible_[place]) wanted.push_back(place);
    }
  }
  cache_->keep(visible_, wanted);
}

void Stage::describe_look(const Scene& scene, const PixelRegion& region) {
  params_ = {};
  params_.view = view_of(scene, *space_, region, device_.traits().tile, plan_->cell_edge);
  params_.clip = clip_of(scene, *space_);
  params_.least_transmittance = static_cast<float>(1.0 - scene.stop_opacity);
  params_.nearest = scene.interpolation == Interpolation::nearest;
  const Material& material = scene.material;
  params_.surface = {static_cast<float>(material.ambient), static_cast<float>(material.diffuse),
                     static_cast<float>(material.specular), static_cast<float>(material.shininess)};
  if (scene.mode == Mode::iso) params_.iso_color = evaluate(scene.transfers.front(), scene.iso_value).color;
  // The lowest values make a dim picture, in which the same error would show.
  if (scene.mode == Mode::mip) params_.least_gain = invisible_gain(media_[0].curve(), scene.brightness);
  params_.dust = {static_cast<float>(media_[0].curve().densest()), reddening_of(scene.dust.rv),
                  static_cast<float>(scene.dust.albedo)};
  params_.channel_count = media_.count();
  params_.always_careful =
      uses_gradients(scene) && device_.traits().has_texture_units && !plan_->gradients_fit;
  for (int i = 0; i < media_.count(); ++i) {
    params_.channels[i] = media_[i].channel();
    params_.always_careful = params_.always_careful || media_[i].needs_care();
  }
}

void Stage::bind(int place, MarchParams& params) {
  Brick& brick = cache_->fetch(place);
  if (stores_gradients_) brick.store_gradients(media_, volume_->geometry);
  for (int i = 0; i < media_.count(); ++i) params.channels[i] = brick.channel(media_, *space_, i);
  if (cell_purpose_) brick.cells().update(media_, *space_, *cell_purpose_, params);
  const glm::vec3 corner = plan_->layout.places()[place].stored.low;
  params.view.to_voxels.offset = params_.view.to_voxels.offset - corner;
  params.clip.low = params_.clip.low - corner;
  params.clip.high = params_.clip.high - corner;
}

void Stage::gather_extinction(const Shadows::AddBrick& add_brick) {
  MarchParams params = params_;
  for (int i = 0; i < std::ssize(visible_); ++i) {
    if (!visible_[i]) continue;
    bind(i, params);
    const BrickPlace& place = plan_->layout.places()[i];
    add_brick(place, plan_->layout.owned_box(place), params.channels);
  }
}

void Stage::prepare(const Scene& scene, const KernelChoice& choice, const PixelRegion& region,
                    bool progressive) {
  const MarchSpace& space = space_.emplace(*volume_, scene.step);
  const bool plain = is_plain(choice.variant.style);
  choice_ = choice;
  media_.update(scene, space);
  if (plain && device_.traits().has_texture_units) media_.make_table_textures();
  arrange_bricks(scene, region);
  describe_look(scene, region);

  stores_gradients_ = uses_gradients(scene) && !plain && plan_->gradients_fit;
  cell_purpose_.reset();
  if (!plain && scene.mode != Mode::average && !is_traced(scene)) {
    const bool lit = scene.mode == Mode::composite && scene.lighting != Lighting::none;
    cell_purpose_ = {
        lit ? scene.material.diffuse + scene.material.specular : 0.0,
        is_projection(scene.mode) ? slab_part_width(params_.view, scene, space, plan_->cell_edge) : 0};
  }
  if (is_whole()) {
    bind(0, params_);
    if (!plain)
      limit_to(params_.piece, Projector(scene, space, region).footprint(cropped(occupied_, scene, space)));
  } else {
    MarchParams scratch = params_;
    for (const BrickInView& brick : in_view_) {
      if (cache_->is_resident(brick.place)) bind(brick.place, scratch);
    }
  }
  if (has_star_loop(choice.kind)) {
    const Shadows::Gather gather{[&](const Shadows::AddBrick& add_brick) { gather_extinction(add_brick); },
                                 options_.part ? options_.part->add_up : nullptr,
                                 progressive && !is_traced(scene) && !device_.traits().has_texture_units};
    star_light_.update(scene, media_, space, plain, gather, params_.stars);
  }
  light_passes_.prepare(scene, space, region, star_light_, params_);
  if (is_traced(scene))
    light_passes_.tracer().update(scene, space, region, params_, media_, cache_->fetch(0).cells());
}

void Stage::draw(const Scene& scene, const Target& target, const DrawOptions& options, FrameStats& stats) {
  stats.exact = !has_star_loop(choice_.kind) || is_traced(scene) || star_light_.is_exact();
  light_passes_.draw(
      scene, params_, target, options, [&](const Target& to) { march(to, options); }, stats);
}

void Stage::march_bricks(MarchParams params, const std::optional<glm::ivec2>& block) {
  std::vector<BrickInView> bricks = in_view_;
  if (choice_.variant.style == Style::back_to_front) std::ranges::reverse(bricks);
  params.piece.task = Piece::Task::brick;
  std::vector<MarchParams> together;  // One brick alone is too small to fill a GPU
  for (std::size_t i = 0; i < bricks.size(); ++i) {
    const BrickInView& brick = bricks[i];
    bind(brick.place, params);
    params.piece.box = plan_->layout.owned_box(plan_->layout.places()[brick.place]);
    limit_to(params.piece, brick.footprint);
    if (cache_->is_resident(brick.place)) {
      together.push_back(params);
    } else {
      device_.march(choice_, params, block);
    }
    if (i + 1 == bricks.size() || bricks[i + 1].distance != brick.distance) {
      device_.march_together(choice_, together, block);
      together.clear();
    }
  }
}

void Stage::march(const Target& target, const DrawOptions& options) {
  MarchParams params = params_;
  params.target = target;
  const bool partial = target.format == PixelFormat::partial;
  if (is_whole() && !partial && options.joined.empty()) return device_.march(choice_, params, options.block);

  const std::size_t count = count_of({target.size, 1});
  if (!partial && count > state_count_) {
    states_ = device_.allocate<RayState>(count);
    state_count_ = count;
  }
  params.piece.states = partial ? static_cast<RayState*>(target.pixels) : states_.get();
  if (options.joined.empty()) {
    device_.clear(params.piece.states, count * sizeof(RayState));
    if (target.format == PixelFormat::work) device_.clear(target.pixels, count * sizeof(glm::vec4));
    march_bricks(params, options.block);
  } else {
    device_.upload(params.piece.states, std::as_bytes(options.joined));
  }
  if (partial || target.format == PixelFormat::work) return;
  params.piece = {.task = Piece::Task::resolve, .states = params.piece.states};
  device_.march(choice_, params, options.block);
}

}  // namespace volrender
