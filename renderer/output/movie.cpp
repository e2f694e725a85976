#include "renderer/output/movie.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "renderer/output/mp4.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/output/png.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/volume/error.hpp"
#include "renderer/volume/hash.hpp"

namespace volrender {
namespace {

namespace fs = std::filesystem;

/// Stores pictures on other threads, at most `depth` at once, and hands their memory back for reuse.
class Overlap {
 public:
  explicit Overlap(std::size_t depth) : depth_(depth) {}

  /// Waits for room, and throws what an earlier `store` threw.
  void add(Picture& picture, std::function<void(const Picture&)> store) {
    Picture spare = running_.size() == depth_ ? finish_oldest() : Picture{};
    running_.push_back(
        std::async(std::launch::async, [taken = std::move(picture), store = std::move(store)]() mutable {
          store(taken);
          return std::move(taken);
        }));
    picture = std::move(spare);
  }

  void finish() {
    while (!running_.empty()) finish_oldest();
  }

 private:
  Picture finish_oldest() {
    std::future<Picture> oldest = std::move(running_.front());
    running_.pop_front();
    return oldest.get();
  }

  std::size_t depth_;
  std::deque<std::future<Picture>> running_;
};

/// The options for picture `index` of `count`, whose progress is its share of the whole.
ExportOptions part_of(const ExportOptions& whole, std::size_t index, std::size_t count) {
  ExportOptions part = whole;
  if (whole.progress) {
    part.progress = [&whole, index, count](double fraction) {
      whole.progress((static_cast<double>(index) + fraction) / static_cast<double>(count));
    };
  }
  return part;
}

int write_mp4(const Shot& first, const Animation& animation, const fs::path& path,
              const MovieOptions& movie) {
  refuse_to_replace(path, first.scene, first.options);
  Mp4Writer writer(path, first.scene.size, movie.frames_per_second);
  Overlap overlap(1);
  Picture picture;
  for (int i = 0; i < animation.length; ++i) {
    if (movie.draws && !movie.draws(i)) {
      movie.fetch(i, picture);
    } else {
      draw_picture({first.renderer, first.volume, suited_to(FileFormat::mp4, animation.scene_at(i)),
                    part_of(first.options, i, animation.length)},
                   picture);
    }
    overlap.add(picture, [&writer](const Picture& done) { writer.add(done); });
  }
  overlap.finish();
  writer.finish();
  return animation.length;
}

int write_numbered(const Shot& first, const Animation& animation, const fs::path& pattern,
                   const MovieOptions& movie) {
  const FileFormat format = format_of(pattern).value_or(FileFormat::png);
  const std::string hash = format == FileFormat::png ? content_hash(*first.volume) : "";
  const auto json_of = [&hash](const Scene& scene) {
    return hash.empty() ? "" : anonymous_scene_json(scene, hash);
  };
  std::vector<int> wanted;
  for (int i = 0; i < animation.length; ++i) {
    const fs::path path = numbered_path(pattern, i);
    refuse_to_replace(path, first.scene, first.options);
    const bool done = movie.resume && fs::exists(path) &&
                      (hash.empty() || scene_in_png(path) == json_of(animation.scene_at(i)));
    if (!done && (!movie.draws || movie.draws(i))) wanted.push_back(i);
  }

  constexpr std::size_t most_pixels_held = 64 << 20;
  const std::size_t room = most_pixels_held / first.scene.size.x / first.scene.size.y;
  const bool overlapped = room > 0 && (format == FileFormat::png || format == FileFormat::jpeg);
  Overlap overlap(std::min<std::size_t>(room, std::max(std::thread::hardware_concurrency(), 1U)));
  Picture picture;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Scene scene = suited_to(format, animation.scene_at(wanted[i]));
    const ExportOptions options = part_of(first.options, i, wanted.size());
    const Shot shot{first.renderer, first.volume, scene, options};
    const fs::path path = numbered_path(pattern, wanted[i]);
    if (overlapped) {
      draw_picture(shot, picture);
      overlap.add(picture,
                  [path, json = json_of(scene)](const Picture& done) { write_picture(done, path, json); });
    } else {
      draw_to_file(shot, path, json_of(scene));
    }
  }
  overlap.finish();
  return static_cast<int>(wanted.size());
}

}  // namespace

int export_movie(Renderer& renderer, const std::shared_ptr<const Volume>& volume, const Animation& animation,
                 const fs::path& path, const ExportOptions& options, const MovieOptions& movie) {
  const std::optional<FileFormat> format = format_of(path);
  if (!format) {
    throw Error(fmt::format("cannot write {}: a movie's name must end in .mp4, .png, .jpg, .hdr or .npy",
                            path.string()));
  }
  const Scene scene = animation.scene_at(0);
  return (format == FileFormat::mp4 ? write_mp4 : write_numbered)({renderer, volume, scene, options},
                                                                  animation, path, movie);
}

}  // namespace volrender
