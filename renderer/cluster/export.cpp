#include "renderer/cluster/export.hpp"

#include <fmt/core.h>

#include "renderer/cluster/shared_renderer.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

/// What the leader asks the others to draw, besides the scene. Supersampling can make a picture larger than a
/// scene file allows.
struct Request {
  glm::ivec2 size{0};  ///< Zero when there is no more to draw
  DrawOptions options;
};

}  // namespace

SharedExport::SharedExport(const World& world, const RendererOptions& options, const Shot& shot,
                           const std::optional<Animation>& animation, std::filesystem::path path)
    : world_(world), options_(options), shot_(shot), animation_(animation), path_(std::move(path)) {
  // A launcher may also be used to start many separate jobs. Machines may keep the volume in different
  // places.
  const std::string work =
      fmt::format("{} {} {} {}", std::filesystem::absolute(path_).string(), shot.volume->size_bytes(),
                  animation ? animation->length : 0, anonymous_scene_json(shot.scene, ""));
  std::string leaders = work;
  world.broadcast(leaders);
  if (work != leaders) {
    throw Error(
        "its volume, scene or output is not that of rank 0; set VOLRENDER_MPI=0 to let each rank work alone");
  }
  const bool slabs = can_draw_slabs(world, *shot.volume, shot.scene);
  by_pictures_ =
      animation && (!slabs || world.sum(shot.renderer.fits_whole(*shot.volume) ? 1 : 0) == world.size());
  const int gpus = world.sum(shot.renderer.device().backend == Backend::cuda ? 1 : 0);
  if (gpus > 0 && shot.renderer.device().backend != Backend::cuda) {
    throw Error(fmt::format("other ranks have a GPU, but here {}; give each one, or use --backend cpu",
                            shot.renderer.device().why_not_cuda));
  }
  plan_ = fmt::format("{} ranks on {} share {}", world.size(), gpus > 0 ? "GPUs" : "CPUs",
                      by_pictures_ ? "the movie's pictures"
                      : slabs      ? "the volume's slices"
                                   : "the picture's rows");
}

int SharedExport::write(const MovieOptions& movie) const {
  if (animation_ && by_pictures_) return share_pictures(*animation_, movie);
  int drawn = 1;
  draw_frames_together([&](const ExportOptions& options) {
    if (!animation_) return export_picture(shot_.renderer, shot_.volume, shot_.scene, path_, options);
    drawn = export_movie(shot_.renderer, shot_.volume, *animation_, path_, options, movie);
  });
  return drawn;
}

/// The leader runs `write`, as a single process would, and the others join in each frame that it draws.
void SharedExport::draw_frames_together(const std::function<void(const ExportOptions&)>& write) const {
  SharedRenderer renderer(world_, options_, shot_.volume);
  Request request;
  const auto announce = [&] { world_.broadcast(request); };
  const auto draw = [&](std::string json, std::span<std::byte> pixels) {
    world_.broadcast(json);
    Scene scene = complete_scene(parse_scene(std::move(json), "the leader's scene"), *shot_.volume);
    scene.size = request.size;
    renderer.draw(scene, request.options, pixels);
  };
  if (!world_.leads()) {
    for (announce(); request.size.x > 0; announce()) draw({}, {});
    return;
  }
  ExportOptions options = shot_.options;
  options.draw_frame = [&](Scene scene, const DrawOptions& how, std::span<std::byte> pixels) {
    request = {std::exchange(scene.size, shot_.scene.size), how};
    announce();
    draw(scene_to_json(scene, {}), pixels);
  };
  write(options);
  request = {};
  announce();
}

int SharedExport::share_pictures(const Animation& animation, MovieOptions movie) const {
  if (format_of(path_) == FileFormat::mp4 && !world_.leads()) {
    Picture picture;
    for (int i = world_.rank(); i < animation.length; i += world_.size()) {
      draw_picture(
          {shot_.renderer, shot_.volume, suited_to(FileFormat::mp4, animation.scene_at(i)), shot_.options},
          picture);
      world_.send_to_leader(std::as_bytes(std::span(picture.rgba)));
    }
    return world_.sum(0);
  }
  movie.draws = [&](int picture) { return picture % world_.size() == world_.rank(); };
  movie.fetch = [&](int picture, Picture& into) {
    into.resize(shot_.scene.size);
    world_.receive_from(picture % world_.size(), std::as_writable_bytes(std::span(into.rgba)));
  };
  return world_.sum(export_movie(shot_.renderer, shot_.volume, animation, path_, shot_.options, movie));
}

}  // namespace volrender
