#pragma once

#include "renderer/backend/brick_layout.hpp"
#include "renderer/backend/media.hpp"

namespace volrender {

/// The optical depth from each star, on a grid of its own over the cropped volume. Its cost does not grow
/// with the volume.
class Shadows {
 public:
  using AddBrick = std::function<void(const BrickPlace&, const OwnedBox&, std::span<const Channel>)>;

  /// Where the extinction comes from.
  struct Gather {
    std::function<void(const AddBrick&)> each_brick;
    std::function<void(std::span<float>)> add_up;  ///< Over the parts of the volume, if it has several
    bool may_be_rough = false;  ///< Allows a coarse grid while what it depends on keeps changing
  };

  explicit Shadows(Device& device) : device_(device) {}

  /// `format` is half4, or float4 for the baseline.
  void update(const Scene& scene, const Media& media, const MarchSpace& space, TexelFormat format,
              const Gather& gather);

  /// Sets `to_shadow`, `shadow_cell` and `depths`.
  void describe(const MarchSpace& space, StarField& stars) const;

  bool is_exact() const { return !rough_; }

  /// In halvings per step.
  const Texture& extinctions() const { return *extinctions_; }
  std::uint64_t extinctions_version() const { return extinction_memo_.version(); }

 private:
  using MatterKey = std::tuple<std::uint64_t, Crop, std::vector<ClipPlane>, bool>;

  struct Group {
    OwnedTexture depths;
    Memo<std::pair<std::uint64_t, std::vector<glm::dvec3>>> memo;
  };

  void lay_out(const Scene& scene, const MarchSpace& space);
  void gather_extinction(const Scene& scene, const Media& media, const Gather& gather);
  void integrate_towards(const glm::dvec3& star, const Texture& depths);
  void build_group(Group& group, TexelFormat format, const std::vector<glm::dvec3>& stars);
  Affine nodes_to_march() const;

  Device& device_;
  std::optional<MarchSpace> space_;  ///< Whose steps the extinctions are for
  glm::ivec3 nodes_{0};
  glm::dvec3 first_voxel_{0.0};  ///< Where node 0 is, in texture coordinates
  glm::dvec3 node_voxels_{1.0};  ///< From one node to the next
  OwnedTexture extinctions_, spare_;
  std::array<OwnedTexture, 4> parts_;
  Memo<std::pair<MatterKey, bool>> extinction_memo_;
  std::optional<std::pair<MatterKey, std::vector<glm::dvec3>>> last_request_;
  bool rough_ = false;
  std::map<TexelFormat, std::vector<Group>> groups_;
  TexelFormat format_ = TexelFormat::half4;
};

}  // namespace volrender
