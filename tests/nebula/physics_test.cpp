// Each method against answers that were found without this program.

#include <numbers>

#include "renderer/backend/light/scatter_table.hpp"
#include "tests/nebula/benchmarks.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

using std::numbers::pi;

class Physics : public OnEachBackend {
 protected:
  void expect_all_orders_in_sphere(Method method, int samples, double tolerance) {
    for (const SphereAnswer& answer : sphere_answers) {
      const auto found = sphere_radiances(renderer(), solved_by(dust_sphere(answer.depth), method, samples));
      for (int i = 0; i < 3; ++i) {
        EXPECT_NEAR(found[i].y / (answer.single[i] * answer.all_over_single[i]), 1.0, tolerance)
            << answer.depth << " " << i;
      }
    }
  }

  void expect_trust(Method method, double tolerance) {
    const auto found = trust_fluxes(renderer(), solved_by(trust_slab(), method, 96));
    for (int i = 0; i < 3; ++i)
      EXPECT_NEAR(found[i] / trust_answers[i], 1.0, tolerance) << 90 * i << " degrees";
  }

  void expect_multiple_like_traced(const Problem& problem, double tolerance) {
    const glm::dvec4 ratio = sum_of_frame(renderer(), solved_by(problem, Method::multiple)) /
                             sum_of_frame(renderer(), solved_by(problem, Method::traced, 48));
    for (int part = 0; part < 4; ++part) EXPECT_NEAR(ratio[part], 1.0, tolerance) << part;
  }
};

TEST_P(Physics, SingleScatteringMatchesTheClosedForm) {
  for (const SphereAnswer& answer : sphere_answers) {
    const auto found = sphere_radiances(renderer(), solved_by(dust_sphere(answer.depth), Method::single));
    for (int i = 0; i < 3; ++i)
      EXPECT_NEAR(found[i].y / answer.single[i], 1.0, 0.02) << answer.depth << " " << i;
  }
}

TEST_P(Physics, EachColourHasItsOwnExtinction) {
  constexpr double red = 0.75126, blue = 1.32258;
  const SphereAnswer& answer = sphere_answers[0];
  EXPECT_NEAR(
      sphere_radiances(renderer(), solved_by(dust_sphere(1.0 / red), Method::single))[1].x / answer.single[1],
      1.0, 0.02);
  EXPECT_NEAR(sphere_radiances(renderer(), solved_by(dust_sphere(1.0 / blue), Method::single))[1].z /
                  answer.single[1],
              1.0, 0.02);
}

TEST_P(Physics, MultipleScatteringMatchesTheSphere) { expect_all_orders_in_sphere(Method::multiple, 1, 0.1); }
TEST_P(Physics, MultipleScatteringMatchesTrust) { expect_trust(Method::multiple, 0.1); }
TEST_P(Physics, TracingMatchesTheSphere) { expect_all_orders_in_sphere(Method::traced, 6144, 0.05); }
TEST_P(Physics, TracingMatchesTrust) { expect_trust(Method::traced, 0.02); }

TEST_P(Physics, TracingMatchesVanDeHulst) {
  for (const SlabAnswer& slab : slab_answers) {
    const SlabShares found = traced_slab_shares(renderer(), slab, 160);
    EXPECT_NEAR(found.transmitted / slab.shares.transmitted, 1.0, 0.01) << slab.g;
    if (slab.shares.reflected == 0.0) continue;
    EXPECT_NEAR(found.reflected / slab.shares.reflected, 1.0, 0.01) << slab.g;
  }
}

TEST_P(Physics, MultiresolutionLiesBetweenSingleScatteringAndTheTruth) {
  const SphereAnswer& answer = sphere_answers[1];
  const auto found =
      sphere_radiances(renderer(), solved_by(dust_sphere(answer.depth), Method::multiresolution));
  for (int i = 0; i < 3; ++i) {
    EXPECT_GT(found[i].y / answer.single[i], 1.1);
    EXPECT_LT(found[i].y / answer.single[i], answer.all_over_single[i]);
  }
}

TEST_P(Physics, MultipleAgreesWithTracingForColouredStarsInPerspective) {
  Problem cloud = dust_sphere(3.0);
  cloud.scene.dust = {3.0, 0.8, -0.3, 2.5};
  cloud.scene.stars = {{.position = {0.5, 0.0, 0.2}, .temperature = 3000.0},
                       {.position = {-4.0, 3.0, 1.0}, .luminosity = 80.0, .temperature = 20000.0}};
  cloud.scene.camera = {.position = {1.0, 1.0, 2.0}, .fov_degrees = 55.0};
  cloud.scene.clip_planes = {{{0.0, -0.5, 0.0}, {0.0, -1.0, 0.0}}};
  expect_multiple_like_traced(cloud, 0.04);
}

TEST_P(Physics, EmittedLightIsScatteredToo) {
  Problem cloud =
      dust_box({16, 16, 16}, glm::dvec3(2.0), {}, {.extinction = 1.5, .emission = {3.0, 1.0, 0.5}});
  const glm::vec4 plain = draw(cloud.volume, solved_by(cloud, Method::single).scene).middle();
  EXPECT_NEAR(plain.x, 3.0 * (1.0 - std::exp(-3.0 * 0.75126)), 2e-3);
  EXPECT_NEAR(plain.y, 1.0 - std::exp(-3.0), 1e-3);
  EXPECT_GT(draw(cloud.volume, cloud.scene).middle().y, 1.3 * plain.y);
  expect_multiple_like_traced(cloud, 0.03);
}

TEST_P(Physics, AStarsImageHoldsItsFluxDimmedByTheDustInFront) {
  for (const Method method : {Method::single, Method::multiresolution, Method::multiple, Method::traced}) {
    Problem cloud =
        solved_by(dust_box({8, 8, 8}, glm::dvec3(2.0), {}, {.extinction = 1.0, .albedo = 0.0}), method, 1);
    cloud.scene.stars = {{.position = {0.11, -0.2, -0.5}, .luminosity = 4.0 * pi}};
    cloud.scene.show_stars = true;
    cloud.scene.size = {100, 100};
    const glm::dvec4 flux = sum_of_frame(renderer(), cloud) * 0.02 * 0.02;
    EXPECT_NEAR(flux.x / std::exp(-1.5 * 0.75126), 1.0, 0.01);
    EXPECT_NEAR(flux.y / std::exp(-1.5), 1.0, 0.01);
    EXPECT_NEAR(flux.z / std::exp(-1.5 * 1.32258), 1.0, 0.01);
  }
}

VOLRENDER_ON_BOTH_BACKENDS(Physics);

TEST(ScatterGain, IsOneForThinOrBlackDustAndGrowsWithDepth) {
  const ScatterGain gain(0.6, 0.6);
  for (const double cosine : {-1.0, 0.0, 1.0}) {
    EXPECT_EQ(gain(cosine, 0.0), 1.0);
    EXPECT_NEAR(gain(cosine, 0.03), 1.0, 0.03);
    EXPECT_GT(gain(cosine, 2.0), gain(cosine, 1.0));
  }
  EXPECT_EQ(ScatterGain(0.0, 0.6)(0.3, 2.0), 1.0);
}

TEST(ScatterGain, MatchesTheMeanWayOutOfAThinBall) {
  // From a random point of a ball, in a random direction, the surface is 3/4 of the radius away on average.
  constexpr double depth = 1.0 / 15.0, radius = 0.62035;
  const double expected = 0.75 * radius * depth * std::numbers::ln2;
  EXPECT_NEAR(ScatterGain(1.0, 0.0)(0.0, depth) - 1.0, expected, 0.06 * expected);
}

}  // namespace
}  // namespace volrender::test
