#pragma once

// Problems of radiative transfer whose answers are known, and how pictures are measured against them.

#include <array>

#include "renderer/backend/renderer.hpp"

namespace volrender::test {

struct Problem {
  std::shared_ptr<const Volume> volume;
  Scene scene;
};

enum class Method { single, multiresolution, multiple, traced };

Problem solved_by(Problem problem, Method method, int samples = 64);

/// A uniform box about `center`, seen orthographically from +z, with no star.
Problem dust_box(const glm::ivec3& dims, const glm::dvec3& size, const glm::dvec3& center, const Dust& dust);

/// A uniform sphere of radius 1 around a star of luminosity 1. The picture is 41 pixels of 0.05 on a side.
Problem dust_sphere(double depth);

struct SphereAnswer {
  double depth;                           ///< From the centre to the surface, in green
  std::array<double, 3> single;           ///< In closed form, at miss distances of 0.1, 0.5 and 0.75
  std::array<double, 3> all_over_single;  ///< By an independent Monte Carlo program
};

inline constexpr SphereAnswer sphere_answers[] = {
    {1.0, {5.88237e-2, 3.73120e-3, 1.10655e-3}, {1.20, 1.71, 2.02}},
    {2.0, {4.19944e-2, 2.40642e-3, 6.67588e-4}, {1.45, 2.74, 3.66}}};

/// The radiance at those miss distances.
std::array<glm::dvec3, 3> sphere_radiances(Renderer& renderer, const Problem& sphere);

/// The slab of the TRUST benchmark, and its scattered flux over the star's at 0, 90 and 180 degrees.
Problem trust_slab();
inline constexpr std::array<double, 3> trust_answers{1.4420e-2, 1.4984e-2, 8.0627e-2};
std::array<double, 3> trust_fluxes(Renderer& renderer, Problem slab);

/// The shares of a normal beam that a wide slab reflects and transmits, the direct beam included.
struct SlabShares {
  double reflected, transmitted;
};

struct SlabAnswer {
  double albedo, g, depth;
  SlabShares shares;  ///< Van de Hulst's; 0 where none is quoted
};

inline constexpr SlabAnswer slab_answers[] = {{0.9, 0.75, 2.0, {0.09739, 0.66096}},
                                              {1.0, 0.0, 1.0, {0.34133, 0.65867}},
                                              {0.9, 0.5, 1.0, {0.0, 0.73909}}};

SlabShares traced_slab_shares(Renderer& renderer, const SlabAnswer& slab, int samples);

/// The sum of a linear frame's pixels.
glm::dvec4 sum_of_frame(Renderer& renderer, const Problem& problem, const DrawOptions& options = {});

}  // namespace volrender::test
