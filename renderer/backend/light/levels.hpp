#pragma once

#include "renderer/backend/device.hpp"
#include "renderer/backend/light/light_field.hpp"
#include "renderer/backend/light/scatter_table.hpp"
#include "renderer/backend/memo.hpp"

namespace volrender {

/// The multi-resolution pass. Level l has cells of 2^l voxels, and its scattering table holds the light that
/// is scattered again within such a cell. Level 0 is the ordinary march.
class Levels {
 public:
  explicit Levels(Device& device) : device_(device) {}

  /// Shrinks the dust and the stars' depths if they have changed.
  void update(const Scene& scene, const LightField& field, const StarField& stars, const ScatterGain& gain);

  int count() const { return static_cast<int>(levels_.size()) + 1; }

  /// Adds to the pixels of level 0 what each coarser level has beyond the one before it.
  void add_differences(const MarchParams& finest, const PixelRegion& region, glm::vec4* pixels);

  /// Draws a level above 0 alone, enlarged.
  void show(int number, const MarchParams& finest, const PixelRegion& region, glm::vec4* pixels);

 private:
  struct Level {
    Texture extinctions;
    std::vector<Texture> depths;
  };

  /// The pixels of a picture, `shrink` times smaller than the scene's, that cover the region.
  struct Window {
    int shrink = 1;
    PixelRegion region;
    glm::vec4* pixels = nullptr;
    Buffer<glm::vec4> owned;
  };

  void shrink_volumes(const LightField& field, const StarField& stars);
  Texture shrunk(const Texture& from, const glm::ivec3& nodes);
  Window window_under(const Window& finer, int number);
  void draw(int number, MarchParams params, const PixelRegion& region, const Window& window,
            const Texture& table);
  void enlarge(const Window& from, const Window& to, bool replaces);

  Device& device_;
  std::vector<Level> levels_;  ///< From level 1
  std::vector<OwnedTexture> textures_;
  Memo<std::tuple<std::uint64_t, std::vector<Star>, TexelFormat>> volumes_memo_;
  OwnedTexture whole_table_, difference_table_;
  Memo<std::pair<double, double>> tables_memo_;
  ExtinctionGrid grid_;
  float voxel_steps_ = 1.0f;
  int picture_side_ = 0;  ///< The shorter one
};

}  // namespace volrender
