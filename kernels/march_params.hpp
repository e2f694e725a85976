#pragma once

#include <cstdint>

#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec4.hpp>

#include "kernels/cells.hpp"
#include "kernels/channel.hpp"
#include "kernels/pixel_format.hpp"
#include "kernels/ray_state.hpp"
#include "kernels/variant.hpp"

namespace volrender {

// *March space* is the world, moved to the volume's centre and scaled so that a step has length 1. Floats
// then suffice whatever the file's units, and step k of every ray runs from t = k to k + 1.

struct Affine {
  glm::mat3 linear{1.0f};
  glm::vec3 offset{0.0f};
};

/// The ray of pixel (x, y) starts at origin * (x, y, 1) and runs along direction * (x, y, 1).
struct View {
  glm::mat3 origin{0.0f};
  glm::mat3 direction{0.0f};
  Affine to_voxels;  ///< From march space to texture coordinates
  /// At t, no ray of a tile is further than beam_radius + t * beam_growth steps from the tile's middle ray.
  float beam_radius = 0.0f;
  float beam_growth = 0.0f;
  /// The same along each voxel axis, in cells.
  glm::vec3 reach{0.0f};
  glm::vec3 reach_growth{0.0f};
  int slab_steps = 8;  ///< A multiple of the longest stride
  /// Whether a slab's cells are looked up in two parts, and not one. The cubes around its halves can hold
  /// much less than the cube around the whole.
  bool halves_slabs = false;
  float half_part_steps = 4.0f;
};

struct Clip {
  glm::vec3 low{0.0f};  ///< The box that is kept, in texture coordinates
  glm::vec3 high{0.0f};
  /// For each axis, the outward normals of its low and high face; zero for the volume's own, unless
  /// those close a solid.
  glm::vec3 cut_normals[3][2];
  float face_steps = 0.0f;  ///< How deep a cut face's normal reaches; 0 if there is no cut
  int plane_count = 0;
  bool cutaway = false;
  glm::vec4 planes[6];  ///< Each removes the points where dot(xyz, point) + w > 0, in march space
};

struct Surface {
  float ambient = 0.0f;
  float diffuse = 1.0f;
  float specular = 0.0f;
  float shininess = 1.0f;
};

struct alignas(8) StarSource {
  glm::vec3 position;
  glm::vec3 intensity;  ///< Exposed irradiance at a distance of one step
};

struct StarField {
  static constexpr int capacity = 64;

  int count = 0;
  Affine to_shadow;            ///< From march space to the coordinates of `depths`
  float shadow_cell = 1.0f;    ///< The spacing of `depths`, in steps
  float near_distance = 0.0f;  ///< Within this, a step is long beside its distance from the star
  /// The scattering table. Columns are evenly spaced in sin(angle / 2), which unlike the cosine resolves the
  /// peak, and rows in the local optical depth d as d / (1 + d).
  Texture table;
  float angle_sign = 1.0f;       ///< -1 where the peak is backwards, so that angles count from there
  float local_length = 1.0f;     ///< d = extinction * local_length
  Texture depths[capacity / 4];  ///< Optical depth in halvings, from each of four stars
  StarSource sources[capacity];
};

struct DustMedium {
  float extinction = 0.0f;    ///< V band, at level 1
  glm::vec3 reddening{1.0f};  ///< Each colour's extinction over the V band's
  float albedo = 1.0f;
  glm::vec3 emission{0.0f};  ///< Exposed radiance
  /// Optional: light that has been scattered before, times the phase function towards the eye. Its cells span
  /// the shadow grid.
  Texture diffuse;
  glm::vec3 diffuse_cells_per_node{1.0f};
  float diffuse_scale = 0.0f;  ///< From its texels to exposed light
};

struct Display {
  glm::vec4 background{0.0f};  ///< Premultiplied
  float brightness = 1.0f;
  bool radiance = false;  ///< Whether pixels are light, to be tone mapped, rather than blended colours
  float contrast = 1.0f;  ///< The power of radiance that tone mapping follows in the shadows
};

struct Target {
  glm::ivec2 size{0};
  PixelFormat format = PixelFormat::display;
  void* pixels = nullptr;
  std::uint64_t surface = 0;  ///< A CUDA surface that takes the place of `pixels`
  Display display;
  int background_bytes = 0;   ///< The display pixel of a ray that meets nothing
  float linear_scale = 1.0f;  ///< Undoes the exposure, which keeps radiance within the range of floats
};

/// A brick's share of the volume, in voxels from the volume's centre. It has no bound at the volume's own
/// faces.
struct OwnedBox {
  static constexpr float no_bound = 1e9f;

  glm::vec3 low{-no_bound};
  glm::vec3 high{no_bound};
};

/// What one launch does of a frame.
struct Piece {
  enum class Task {
    whole,    ///< Marches the volume and writes the pixels
    brick,    ///< Marches `box`, from and to `states`
    resolve,  ///< Makes pixels of `states`
  };

  Task task = Task::whole;
  OwnedBox box;
  RayState* states = nullptr;
  /// No ray outside these pixels meets the volume or brick. `low` is at the corner of a tile.
  glm::ivec2 low{0};
  glm::ivec2 high{1 << 30};
};

/// Everything that a march kernel reads.
struct MarchParams {
  Target target;
  Piece piece;
  View view;
  Clip clip;
  CellGrid cells;
  /// For projections: bounds in cubes of two cells, for a single ray. It has no words if parts of slabs are
  /// longer than a cell.
  CellGrid ray_cells;
  int least_gain = 0;  ///< A projection skips what could raise its score by no more than this, in 65535ths
  float least_transmittance = 0.0f;  ///< Below which a ray ends
  bool nearest = false;
  bool always_careful = false;  ///< Whether the scene needs what only careful steps do
  Surface surface;
  glm::vec3 iso_color{1.0f};
  DustMedium dust;
  int channel_count = 1;
  Channel channels[most_channels];
  StarField stars;
};

/// The top left pixel of a launch. That of a brick covers only the brick.
constexpr glm::ivec2 first_pixel(const Piece& piece) {
  return piece.task == Piece::Task::brick ? piece.low : glm::ivec2(0);
}

constexpr glm::ivec2 end_pixel(const MarchParams& params) {
  return params.piece.task == Piece::Task::brick ? params.piece.high : params.target.size;
}

static_assert(sizeof(MarchParams) <= 4096, "CUDA's limit on kernel parameters");

/// Which integrator a kernel has.
enum class Kind {
  unlit,
  headlit,
  starlit,
  nebula,
  // The rest have only a tuned form and the baseline.
  mixed_unlit,
  mixed_headlit,
  mixed_starlit,
  iso_unlit,
  iso_headlit,
  iso_starlit,
  maximum,
  minimum,
  average,
};

constexpr bool has_all_variants(Kind kind) { return kind <= Kind::nebula; }

/// Whether variants apply to the star loop, and not the march loop.
constexpr bool has_star_loop(Kind kind) {
  return kind == Kind::starlit || kind == Kind::nebula || kind == Kind::mixed_starlit ||
         kind == Kind::iso_starlit;
}

/// The form of the kinds that lack variants.
inline constexpr Variant tuned_variant{Style::templated, 4};

constexpr bool is_plain(Style style) { return style == Style::baseline || style == Style::back_to_front; }

struct KernelChoice {
  Kind kind = Kind::unlit;
  Variant variant;
};

}  // namespace volrender
