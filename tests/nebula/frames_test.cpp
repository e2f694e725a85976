// What holds for the frames of every method: they repeat, follow edits, and join up from regions.

#include <algorithm>

#include <glm/glm.hpp>

#include "renderer/backend/variants.hpp"
#include "renderer/io/dust_cloud.hpp"
#include "tests/nebula/benchmarks.hpp"
#include "tests/support/backends.hpp"

namespace volrender::test {
namespace {

constexpr Method methods[] = {Method::single, Method::multiresolution, Method::multiple, Method::traced};

Problem small_nebula(Method method) {
  Problem cloud = solved_by(dust_box({12, 10, 8}, {2.4, 2.0, 1.6}, {}, {.extinction = 1.2}), method, 3);
  cloud.scene.stars = {{.position = {0.3, 0.2, 0.1}, .temperature = 9000.0},
                       {.position = {-2.0, 0.0, -1.0}, .luminosity = 3.0}};
  cloud.scene.camera = {.position = {2.0, 1.5, 5.0}};
  cloud.scene.exposure = 20.0;
  cloud.scene.show_stars = true;
  return cloud;
}

class NebulaFrames : public OnEachBackend {
 protected:
  Frame draw_afresh(const Problem& problem) {
    Renderer fresh({.backend = GetParam()});
    return {problem.scene.size, linear_frame(fresh, problem.volume, problem.scene)};
  }
};

TEST_P(NebulaFrames, RepeatExactly) {
  for (const Method method : methods) {
    const Problem cloud = small_nebula(method);
    EXPECT_TRUE(draw(cloud.volume, cloud.scene).pixels == draw_afresh(cloud).pixels)
        << static_cast<int>(method);
  }
}

TEST_P(NebulaFrames, FollowEveryEdit) {
  const std::function<void(Scene&)> edits[] = {[](Scene& scene) { scene.stars[0].position.x = -0.4; },
                                               [](Scene& scene) { scene.stars[1].luminosity = 30.0; },
                                               [](Scene& scene) { scene.dust.albedo = 0.3; },
                                               [](Scene& scene) { scene.dust.g = -0.2; },
                                               [](Scene& scene) { scene.dust.rv = 1.5; },
                                               [](Scene& scene) { scene.dust.extinction = 0.5; },
                                               [](Scene& scene) { scene.exposure = 60.0; },
                                               [](Scene& scene) { scene.step = 0.3; },
                                               [](Scene& scene) { scene.crop.high.x = 0.6; },
                                               [](Scene& scene) { scene.camera.position.z = -4.0; },
                                               [](Scene& scene) { scene.dust.emission.x = 0.01; },
                                               [](Scene& scene) { scene.stars.clear(); }};
  for (const Method method : {Method::multiresolution, Method::multiple, Method::traced}) {
    Problem cloud = small_nebula(method);
    draw(cloud.volume, cloud.scene);
    for (const auto& edit : edits) {
      edit(cloud.scene);
      EXPECT_GT(psnr_db(cloud.scene, draw(cloud.volume, cloud.scene), draw_afresh(cloud)), 55.0)
          << "method " << static_cast<int>(method) << ", edit " << &edit - edits;
    }
  }
}

TEST_P(NebulaFrames, ARegionIsPartOfTheWhole) {
  for (const Method method : methods) {
    Problem cloud = small_nebula(method);
    if (method == Method::multiresolution) cloud.scene.size = {270, 260};  // Large enough to be halved
    const Frame whole = draw(cloud.volume, cloud.scene);
    const PixelRegion region{cloud.scene.size / 2 - glm::ivec2(8, 5), {19, 13}};
    const Frame part = draw(cloud.volume, cloud.scene, {.region = region});
    Frame wanted{region.size};
    for (int i = 0; i < region.size.x * region.size.y; ++i) {
      wanted.pixels.push_back(
          whole.at(region.origin.x + i % region.size.x, region.origin.y + i / region.size.x));
    }
    EXPECT_GT(psnr_db(cloud.scene, part, wanted), 55.0) << static_cast<int>(method);
  }
}

TEST_P(NebulaFrames, EveryVariantMatchesTheBaselineWith64Stars) {
  for (const Method method : {Method::multiresolution, Method::multiple}) {
    Problem cloud = small_nebula(method);
    cloud.scene.size = {24, 24};
    for (int i = 2; i < most_stars; ++i) {
      cloud.scene.stars.push_back(
          {.position = {std::sin(i), std::cos(3 * i), std::sin(7 * i)}, .luminosity = 0.05});
    }
    const Frame wanted = draw(cloud.volume, cloud.scene, baseline);
    for (const Variant& variant : variants_for(cloud.scene)) {
      EXPECT_GT(psnr_db(cloud.scene, draw(cloud.volume, cloud.scene, {.variant = variant}), wanted),
                same_quality_db)
          << label_of(variant);
    }
  }
}

TEST_P(NebulaFrames, LongStridesThroughTurbulentDustMatchTheBaseline) {
  Problem cloud = small_nebula(Method::single);
  cloud.volume =
      std::make_shared<Volume>(io::generate_dust({.size = 64, .cavities = {{{0.3f, 0.2f, 0.1f}, 0.3f}}}));
  cloud.scene.dust.extinction = 4.0;
  cloud.scene.exposure = 100.0;
  cloud.scene.step = 0.25;  // Four to a cell of the shadow grid
  cloud.scene.size = {64, 64};
  EXPECT_GT(psnr_db(cloud.scene, draw(cloud.volume, cloud.scene), draw(cloud.volume, cloud.scene, baseline)),
            same_quality_db);
}

TEST_P(NebulaFrames, StayFiniteWithAStarOnASampleAndInEveryExtreme) {
  const Dust extremes[] = {
      {1.0, 0.6, 0.6}, {0.0, 0.6, 0.6}, {1e-12, 1.0, 1.0 - 1e-9}, {1e9, 0.5, -1.0 + 1e-9, 1.0}};
  for (const Method method : methods) {
    for (const Dust& dust : extremes) {
      Problem cloud = solved_by(dust_box({5, 5, 5}, glm::dvec3(5.0), {}, dust), method, 8);
      cloud.scene.size = {5, 5};
      cloud.scene.show_stars = true;
      cloud.scene.stars = {Star{},
                           {.position = {0.0, 0.0, 0.25}},
                           {.position = cloud.scene.camera.position},
                           {.position = {1e20, 0.0, 0.0}},
                           {.luminosity = 0.0}};
      const glm::dvec4 sum = sum_of_frame(renderer(), cloud);
      EXPECT_TRUE(std::isfinite(sum.x + sum.y + sum.z + sum.w))
          << static_cast<int>(method) << " " << dust.extinction;
    }
  }
}

TEST_P(NebulaFrames, NegativeAndNanDustIsEmpty) {
  for (const Method method : methods) {
    Problem cloud = small_nebula(method);
    std::vector<float> values(960, -3.0f);
    std::fill_n(values.begin(), 400, NAN);
    Volume volume = make_volume(cloud.volume->dims, std::move(values));
    volume.geometry = cloud.volume->geometry;
    cloud.scene.show_stars = false;
    EXPECT_EQ(sum_of_frame(renderer(), {std::make_shared<Volume>(volume), cloud.scene}), glm::dvec4(0.0));
  }
}

TEST_P(NebulaFrames, LookTheSameInAnyUnitOfLength) {
  for (const Method method : {Method::multiresolution, Method::multiple}) {
    const Problem cloud = small_nebula(method);
    const Frame wanted = draw(cloud.volume, cloud.scene);
    for (const double unit : {1e-9, 1e20}) {
      Volume volume = *cloud.volume;
      volume.geometry = {volume.geometry.origin * unit, volume.geometry.axes * unit};
      Scene scene = cloud.scene;
      scene.camera.position *= unit;
      scene.dust.extinction /= unit;
      for (Star& star : scene.stars)
        star = {star.position * unit, star.luminosity * unit * unit, star.temperature};
      EXPECT_GT(psnr_db(scene, draw(volume, scene), wanted), 50.0) << unit;
    }
  }
}

TEST_P(NebulaFrames, ShowAStarWhereItIsAndNotBehindTheEye) {
  Problem cloud = small_nebula(Method::single);
  cloud.scene.dust.extinction = 0.0;
  cloud.scene.size = {61, 41};
  cloud.scene.camera = {.position = {0.0, 0.0, 4.1}, .fov_degrees = 90.0};  // A pixel is 0.2 wide at z = 0
  cloud.scene.stars = {{.position = {2.0, 1.0, 0.0}}, {.position = {1.0, 0.0, 9.0}, .luminosity = 1e3}};
  const Frame frame = draw(cloud.volume, cloud.scene);
  const auto brightest =
      std::ranges::max_element(frame.pixels, {}, [](const glm::vec4& pixel) { return pixel.y; });
  EXPECT_EQ(&*brightest, &frame.at(40, 15));
  cloud.scene.show_stars = false;
  EXPECT_EQ(sum_of_frame(renderer(), cloud), glm::dvec4(0.0));
}

TEST_P(NebulaFrames, ARoughFrameIsNearTheExactOneAndGivesWayToIt) {
  Problem sphere = dust_sphere(1.0);
  sphere.scene.exposure = 100.0;
  const DrawOptions progressive{.format = PixelFormat::linear, .progressive = true};
  const Frame rough = draw(sphere.volume, sphere.scene, progressive);
  const Frame exact = draw(sphere.volume, sphere.scene, progressive);
  EXPECT_GT(psnr_db(sphere.scene, rough, exact), 35.0);
  EXPECT_TRUE(exact.pixels == draw_afresh(sphere).pixels);
}

TEST_P(NebulaFrames, BricksChangeNothingAndTracingRefusesThem) {
  Problem cloud = small_nebula(Method::single);
  cloud.volume = dust_box({96, 96, 96}, glm::dvec3(2.0), {}, {}).volume;
  Renderer bricked({.backend = GetParam(), .memory_limit_bytes = 400 << 10});
  for (const Method method : {Method::multiresolution, Method::multiple}) {
    const Scene scene = solved_by(cloud, method).scene;
    EXPECT_GT(
        psnr_db(scene, {scene.size, linear_frame(bricked, cloud.volume, scene)}, draw(cloud.volume, scene)),
        50.0);
  }
  EXPECT_THROW(bricked.draw(cloud.volume, solved_by(cloud, Method::traced).scene), Error);
}

TEST_P(NebulaFrames, EachLevelCanBeShown) {
  const Problem sphere = solved_by(dust_sphere(1.0), Method::multiresolution);
  EXPECT_EQ(renderer().draw(sphere.volume, solved_by(sphere, Method::single).scene).levels, 0);
  const int levels = renderer().draw(sphere.volume, sphere.scene).levels;
  ASSERT_EQ(levels, 5);  // 48, 24, 12, 6 and 3 cells
  const auto at = [&](int level) { return draw(sphere.volume, sphere.scene, {.level = level}).at(30, 20).y; };
  EXPECT_NEAR(at(0) / sphere_answers[0].single[1], 1.0, 0.03);
  EXPECT_GT(at(1), at(0));
  EXPECT_GT(at(2), at(1));
  EXPECT_LT(at(2), 1.2 * at(0));
  EXPECT_EQ(at(99), at(levels - 1));
}

VOLRENDER_ON_BOTH_BACKENDS(NebulaFrames);

}  // namespace
}  // namespace volrender::test
