#include "renderer/cluster/shared_volume.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include <fmt/core.h>

#include "renderer/io/file.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {
namespace {

/// Tells files apart: in a container, the first rank's process number may be another's.
std::string identity_of(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? fmt::format("{} {}", status.st_dev, status.st_ino) : "";
}

std::string path_of(const io::Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

/// Unset if there is no room for the voxels.
std::optional<io::Descriptor> file_with(const Volume& volume) try {
  io::Descriptor file = io::temporary_file(volume.size_bytes());
  std::fstream stream(path_of(file));
  stream.write(reinterpret_cast<const char*>(volume.voxels.get()),
               static_cast<std::streamsize>(volume.size_bytes()));
  return stream.flush() ? std::optional(std::move(file)) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

void broadcast_description(const World& machine, Volume& volume) {
  // The binding names every member, so none can be added and forgotten here.
  auto& [dims, channels, frames, type, rescale, voxels, geometry, unit, anatomical, modality, labels,
         channel_names, format, spacing_source, orientation_source, notes] = volume;
  machine.broadcast(dims, channels, frames, type, rescale, geometry, unit, anatomical, modality, labels,
                    channel_names, format, spacing_source, orientation_source, notes);
}

}  // namespace

Volume load_shared_volume(const World& machine, const std::filesystem::path& path, const ReadOptions& options,
                          const Progress& progress) {
  Volume volume = machine.leads() ? load_volume(path, options, progress) : Volume{};
  const bool worth_sharing = machine.leads() && machine.size() > 1 && !io::is_mapped_file(volume.voxels);
  const std::optional<io::Descriptor> file = worth_sharing ? file_with(volume) : std::nullopt;
  machine.wait_for_all();

  const std::string input = identity_of(path);
  std::string first_input = input;
  ReadOptions first_options = options;
  std::string shared = file ? path_of(*file) : "";
  std::string identity = identity_of(shared);
  machine.broadcast(first_input, first_options, shared, identity);
  broadcast_description(machine, volume);
  if (input == first_input && options == first_options && !identity.empty() &&
      identity_of(shared) == identity) {
    volume.voxels = io::File(shared).map();
  }
  machine.wait_for_all();  // The file has its path only while the first rank keeps it open
  return volume.voxels ? volume : load_volume(path, options, progress);
}

}  // namespace volrender
