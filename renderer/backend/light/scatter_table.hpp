#pragma once

#include <array>

#include "renderer/backend/device.hpp"

namespace volrender {

/// The light that leaves a small cell of dust after any number of scatterings, over that which leaves after
/// one. The cell is a ball with the volume of a cube, in a parallel beam; the figures come from Monte Carlo.
class ScatterGain {
 public:
  ScatterGain(double albedo, double g);

  /// `cosine` is of the angle by which the light turns, and `depth` the cube's, in halvings.
  double operator()(double cosine, double depth) const;

 private:
  static constexpr int angles = 13, depths = 17;

  std::array<std::array<double, angles>, depths> gains_{};
};

/// The phase function of Henyey and Greenstein, per steradian.
double henyey_greenstein(double cosine, double g);

/// Is given the cosine of the angle from the peak, and one colour's local optical depth.
using ScatterFunction = std::function<double(double cosine, double depth)>;

/// Makes a StarField::table. `plain` asks for the baseline's, of scalars.
OwnedTexture scatter_table(Device& device, bool plain, int rows, const glm::dvec3& reddening,
                           const ScatterFunction& value);

}  // namespace volrender
