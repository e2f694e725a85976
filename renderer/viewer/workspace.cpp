#include "renderer/viewer/workspace.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "renderer/backend/variants.hpp"
#include "renderer/output/movie.hpp"
#include "renderer/scene/dust.hpp"
#include "renderer/scene/presets.hpp"
#include "renderer/scene/scene_json.hpp"
#include "renderer/scene/text_file.hpp"
#include "renderer/viewer/window.hpp"

namespace volrender::viewer {
namespace fs = std::filesystem;
namespace {

constexpr std::chrono::seconds notice_time{8};
constexpr std::size_t most_notices = 4;
/// Progress is shown, and Cancel is heard, between bands.
constexpr std::size_t cpu_band_rays = 1 << 19;

template <class Kind>
bool is_a(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Kind&) {
    return true;
  } catch (...) {
    return false;
  }
}

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

bool is_draft_of(const fs::path& draft, const fs::path& volume) {
  try {
    return draft.stem().string().find(plain_name(volume)) != std::string::npos &&
           same_file(load_scene(draft).volume, volume);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

Variant usable(const Variant& variant, const Scene& scene) {
  const std::vector<Variant> possible = variants_for(scene);
  return std::ranges::find(possible, variant) != possible.end() ? variant : Variant{};
}

Workspace::Workspace(const ViewerOptions& options)
    : view(options.renderer, options.block), loader(Window::wake) {
  settings.variant = options.variant;
  if (takes_factor(options.variant.style)) settings.unroll = options.variant.unroll;
  list_drafts();
  if (options.volume) adopt({options.volume, options.scene}, options.scene_file);
  if (options.open_with) ask_for_volume({}, options.open_with);
}

const Distribution& Workspace::distribution(int channel) {
  auto found = distributions_.find(channel);
  if (found == distributions_.end()) {
    found = distributions_.emplace(channel, volume().field(channel, scene().frame)).first;
  }
  return found->second;
}

void Workspace::collect() {
  loader.collect();
  if (next_open_ && !loader.busy()) std::exchange(next_open_, nullptr)();
  if (!settings.playing && std::exchange(distributions_frame_, scene().frame) != scene().frame) {
    distributions_.clear();
  }
  std::erase_if(notices,
                [](const Notice& notice) { return !notice.error && notice.expires <= Clock::now(); });
}

void Workspace::tell(std::string text) {
  std::erase_if(notices, [&](const Notice& notice) { return notice.text == text; });
  if (notices.size() == most_notices) notices.erase(notices.begin());
  notices.push_back({.text = std::move(text), .expires = Clock::now() + notice_time});
}

void Workspace::complain(std::string text) {
  fmt::print(stderr, "volrender: {}\n", text);
  tell(std::move(text));
  notices.back().error = true;
}

void Workspace::attempt(const std::function<void()>& action) {
  const Scene before = scene();
  try {
    action();
  } catch (const std::exception& error) {
    scene() = before;
    complain(error.what());
  }
}

void Workspace::commit() {
  document.commit();
  try {
    document.update_draft();
  } catch (const std::exception& error) {
    complain(fmt::format("Unsaved edits cannot be kept, so save before closing: {}", error.what()));
  }
}

void Workspace::adopt(const OpenedInput& input, const fs::path& scene_file) {
  commit();
  const bool restoring = scene_file.parent_path() == default_drafts_folder() && !scene_file.empty();
  const bool left_edits = !document.draft().empty() && document.draft() != scene_file;
  // Saving must ask for a name, and not change an example.
  const bool example =
      std::ranges::any_of(examples, [&](const auto& each) { return same_file(each.second, scene_file); });
  document = Document(input.volume, input.scene, example ? fs::path() : scene_file, default_drafts_folder());
  ++opened_;
  distributions_.clear();
  notices.clear();
  settings.cursor = volume().center();
  settings.playing = false;
  settings.transfer = settings.star = settings.plane = 0;
  if (!example) {
    chooser.start_in(
        (document.file().empty() ? fs::absolute(scene().volume) : document.file()).parent_path());
  }

  for (const std::string& note : volume().notes) tell(note);
  if (const auto note = dust_note(volume(), scene())) tell(*note);
  if (left_edits) tell("Your unsaved edits are kept: the clock button lists them.");
  list_drafts();
  if (!restoring) offer_draft();
}

void Workspace::offer_draft() {
  const auto draft =
      std::ranges::find_if(drafts_, [&](const auto& d) { return is_draft_of(d, scene().volume); });
  if (draft == drafts_.end()) return;
  tell("This volume has unsaved edits from an earlier visit.");
  notices.back().offer = "Restore them";
  notices.back().accept = [this, path = *draft] { open(path); };
}

void Workspace::discard_draft(const fs::path& draft) {
  attempt([&] { fs::remove(draft); });
  list_drafts();
}

void Workspace::list_drafts() {
  attempt([&] { drafts_ = drafts_in(default_drafts_folder()); });
  std::erase(drafts_, document.draft());
}

void Workspace::ask_to_open() {
  chooser.ask({.title = "Open a volume, a scene or an exported PNG",
               .folders = true,
               .answer = [this](const fs::path& path) { open(path); }});
}

void Workspace::load(const fs::path& path, const fs::path& scene_file, const Read& read,
                     const Worker::Sequel& on_failure) {
  if (loader.busy()) {
    loader.cancel();
    next_open_ = [=, this] { load(path, scene_file, read, on_failure); };
    return;
  }
  loading_ = plain_name(path);
  const auto input = std::make_shared<OpenedInput>();
  loader.start(
      [=](const Progress& progress) {
        *input = read(progress);
        progress(1.0);  // Hears a Cancel that came after the reader's last report
      },
      [=, this](const std::exception_ptr& failure) {
        if (next_open_) return;
        failure ? on_failure(failure) : adopt(*input, scene_file);
      });
}

bool Workspace::complain_of(const std::exception_ptr& failure) {
  const std::optional<std::string> message = message_of(failure);
  if (message) complain(*message);
  return message.has_value();
}

void Workspace::ask_for_volume(const fs::path& scene_file, const OpenWith& open_with) {
  const auto answer = [=, this](const fs::path& volume) {
    load(volume, scene_file, std::bind_front(open_with, volume),
         [=, this](const std::exception_ptr& failure) {
           if (!complain_of(failure)) return;
           notices.back().offer = "Choose another…";
           notices.back().accept = [=, this] { ask_for_volume(scene_file, open_with); };
         });
  };
  chooser.ask({.title = scene_file.empty() ? "Which volume does the picture show?"
                                           : "Where is the volume of " + scene_file.filename().string() + "?",
               .folders = true,
               .answer = answer});
}

void Workspace::open(const fs::path& path, const ReadOptions& options) {
  bool is_volume_or_scene = false;
  attempt([&] {
    if (!empty() && holds_preset(path)) return apply_preset(scene(), volume(), path, settings.transfer);
    is_volume_or_scene = true;
  });
  if (!is_volume_or_scene) return;
  const fs::path scene_file = extension_of(path) == ".json" ? path : fs::path();
  const OpenWith open_with = [=, size = scene().size](const fs::path& volume, const Progress& progress) {
    return open_input(path, {volume, options, size, progress});
  };
  load(path, scene_file, std::bind_front(open_with, fs::path()),
       [=, this](const std::exception_ptr& failure) {
         if (is_a<VolumeNeeded>(failure)) {
           ask_for_volume(scene_file, open_with);
         } else if (complain_of(failure) && scene_file.empty()) {
           notices.back().offer = "Describe the file…";
           notices.back().accept = [=, this] { reading = {path, options}; };
         }
       });
}

std::string Workspace::name_with(const char* extension) const {
  return plain_name(document.file().empty() ? document.scene().volume : document.file()) + extension;
}

void Workspace::save_to(const fs::path& path) {
  attempt([&] {
    document.save(path);
    commit();
    tell("Saved " + path.string());
  });
}

void Workspace::save() { document.file().empty() ? ask_to_save() : save_to(document.file()); }

void Workspace::ask_to_save() {
  chooser.ask({.title = "Save the scene",
               .suggestion = name_with(".json"),
               .answer = [this](const fs::path& path) { save_to(path); }});
}

void Workspace::write(const fs::path& path, const std::string& files, const Export& task) {
  writing_ = path.filename().string();
  const DrawOptions tuned = view.tuned(scene(), usable(settings.variant, scene()));
  const auto run = [=](Renderer& renderer, const Progress& progress) {
    ExportOptions options{.variant = tuned.variant, .progress = progress, .block = tuned.block};
    if (renderer.device().backend == Backend::cpu) options.band_rays = cpu_band_rays;
    task(renderer, options);
  };
  view.queue(run, [=, this](const std::exception_ptr& failure) {
    if (!failure) {
      tell("Wrote " + files);
    } else {
      complain_of(failure);
    }
  });
}

void Workspace::write_picture(const Scene& picture, const fs::path& path) {
  write(path, path, [=, volume = document.volume()](Renderer& renderer, const ExportOptions& options) {
    export_picture(renderer, volume, picture, path, options);
  });
}

Scene Workspace::export_scene() const {
  Scene picture = document.scene();
  picture.size = settings.export_size;
  return picture;
}

void Workspace::screenshot() {
  if (view.has_tasks()) return;  // Its name is not taken until it is written
  attempt([&] { write_picture(scene(), unused_path(fs::absolute(name_with(".png")))); });
}

void Workspace::ask_to_export_picture() {
  chooser.ask({.title = "Export a picture: .png, .jpg, .hdr or .npy",
               .suggestion = name_with(".png"),
               .other_extensions = {".jpg", ".jpeg", ".hdr", ".npy"},
               .answer = [this](const fs::path& path) { write_picture(export_scene(), path); }});
}

void Workspace::ask_to_export_movie() {
  const auto answer = [this](const fs::path& path) {
    Animation movie = still(export_scene(), settings.movie_frames);
    if (settings.movie_plays_time) movie = with_time_series(std::move(movie), volume().frames);
    if (settings.movie_turns || volume().frames == 1) movie = with_turntable(std::move(movie));
    write(path, movie_files(path, movie.length),
          [=, volume = document.volume()](Renderer& renderer, const ExportOptions& options) {
            export_movie(renderer, volume, movie, path, options);
          });
  };
  chooser.ask({.title = "Export a movie: .mp4, or numbered .png or .jpg pictures",
               .suggestion = name_with(".mp4"),
               .other_extensions = {".png", ".jpg", ".jpeg"},
               .numbered = settings.movie_frames,
               .answer = answer});
}

}  // namespace volrender::viewer
