#pragma once

#include "renderer/backend/light/light_field.hpp"
#include "renderer/backend/light/scatter_table.hpp"
#include "renderer/backend/shadows.hpp"

namespace volrender {

/// Everything that the star loop reads: the stars, their shadows and the scattering table.
class StarLight {
 public:
  explicit StarLight(Device& device) : device_(device), shadows_(device) {}

  /// `plain` asks for the baseline's layout: float4 depths and a table of scalars. A traced scene gets only
  /// the stars.
  void update(const Scene& scene, const Media& media, const MarchSpace& space, bool plain,
              const Shadows::Gather& gather, StarField& stars);

  /// Of the last scene that had shadows or showed its stars.
  const LightField& field() const { return field_; }

  bool is_exact() const { return shadows_.is_exact(); }

  const ScatterGain& gain(const Dust& dust);

 private:
  struct Table {
    OwnedTexture texture;
    Memo<std::tuple<bool, bool, double, double, double>> memo;
  };

  void update_table(const Scene& scene, bool plain, StarField& stars);

  Device& device_;
  Shadows shadows_;
  LightField field_;
  Table tables_[2];  ///< Tuned, then plain
  std::optional<ScatterGain> gain_;
  Memo<std::pair<double, double>> gain_memo_;
  std::vector<glm::dvec3> powers_;
  Memo<std::vector<Star>> powers_memo_;
};

/// The g of the cloudy parts of a scan.
inline constexpr double cloud_anisotropy = 0.3;

inline bool shows_stars(const Scene& scene) {
  const bool has_stars = scene.mode == Mode::nebula || (is_star_lit(scene) && !is_projection(scene.mode));
  return scene.show_stars && has_stars && !scene.stars.empty();
}

/// Each colour's extinction over the V band's, by the law of Cardelli, Clayton and Mathis.
glm::dvec3 reddening_of(double rv);

}  // namespace volrender
