#include "renderer/io/load.hpp"

#include "renderer/io/fail.hpp"
#include "renderer/io/formats.hpp"
#include "renderer/io/space.hpp"

namespace volrender {

Volume load_volume(const std::filesystem::path& path, const ReadOptions& options, const Progress& progress) {
  using namespace io;
  return in_file(path, [&] {
    const bool nrrd = File(path).head(4) == "NRRD";
    Volume volume = read_voxels(nrrd ? read_nrrd(path) : read_raw(path, options), progress);
    if (options.spacing) set_spacing(volume, *options.spacing, "--spacing");
    return volume;
  });
}

}  // namespace volrender
