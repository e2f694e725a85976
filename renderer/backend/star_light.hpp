#pragma once

#include "renderer/backend/shadows.hpp"

namespace volrender {

/// Everything that the star loop reads: the stars, their shadows and the scattering table.
class StarLight {
 public:
  explicit StarLight(Device& device) : device_(device), shadows_(device) {}

  /// `plain` asks for the baseline's layout: float4 depths and a table of scalars.
  void update(const Scene& scene, const Media& media, const MarchSpace& space, bool plain,
              const Shadows::Gather& gather, StarField& stars);

 private:
  struct Table {
    OwnedTexture texture;
    Memo<std::pair<bool, double>> memo;
  };

  Device& device_;
  Shadows shadows_;
  Table tables_[2];  ///< Tuned, then plain
  std::vector<glm::dvec3> powers_;
  Memo<std::vector<Star>> powers_memo_;
};

/// Each colour's extinction over the V band's, by the law of Cardelli, Clayton and Mathis.
glm::dvec3 reddening_of(double rv);

}  // namespace volrender
