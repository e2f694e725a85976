// From a file to a picture, on each back end.
#include <algorithm>
#include <cmath>
#include <fstream>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "renderer/backend/renderer.hpp"
#include "renderer/scene/camera.hpp"
#include "renderer/scene/defaults.hpp"
#include "renderer/volume/error.hpp"
#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

using Pixels = std::vector<glm::vec4>;
constexpr int side = 48;

/// 32 voxels along each axis, about the world's origin.
template <class T>
Volume phantom(const glm::dmat3& axes, const std::function<double(const glm::dvec3& world)>& value) {
  const Geometry geometry{axes * glm::dvec3(-15.5), axes};
  std::vector<T> values(std::size_t{32} * 32 * 32);
  for (int i = 0; i < std::ssize(values); ++i) {
    values[i] = static_cast<T>(value(geometry.to_world(glm::ivec3(i % 32, i / 32 % 32, i / 1024))));
  }
  Volume volume = make_volume(glm::ivec3(32), values);
  volume.geometry = geometry;
  return volume;
}

/// 1000 inside, 500 on the surface and 0 outside.
double ball(const glm::dvec3& world, const glm::dvec3& center, double radius) {
  return std::clamp(500.0 + 250.0 * (radius - glm::distance(world, center)), 0.0, 1000.0);
}

/// Opaque from 500, with one pixel to a world unit.
Scene seen_from(const glm::dvec3& direction, const glm::dvec3& target = glm::dvec3(0.0)) {
  Scene scene{
      .transfers = {{.points = {{.value = 450}, {.value = 550, .opacity = 0.99}}, .unit_distance = 0.2}}};
  scene.camera = {target + 100.0 * direction, target, {0, 0, 1}, Projection::orthographic, 30.0, side};
  scene.size = glm::ivec2(side);
  return scene;
}

float alpha_at(const Pixels& pixels, int right, int up) {
  return pixels[(side / 2 - up) * side + side / 2 + right].a;
}

float largest_difference(const Pixels& a, const Pixels& b) {
  float largest = 0.0F;
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (int channel = 0; channel < 4; ++channel) {
      const float difference = std::abs(a[i][channel] - b[i][channel]);
      largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
    }
  }
  return largest;
}

class FromFile : public FileTest, public testing::WithParamInterface<Backend> {
 protected:
  void SetUp() override {
    renderer_.emplace(
        RendererOptions{.backend = GetParam() == Backend::cpu ? Backend::cpu : Backend::automatic});
    if (renderer_->device().backend != GetParam()) GTEST_SKIP() << renderer_->device().why_not_cuda;
  }

  Pixels draw(const Volume& volume, const Scene& scene) {
    renderer_->draw(std::make_shared<const Volume>(volume), scene, {.format = PixelFormat::linear});
    Pixels pixels(std::size_t{side} * side);
    renderer_->read(pixels);
    return pixels;
  }

  Pixels first_picture(const Volume& stored) {
    const Volume volume = load("a.nrrd", nrrd_header(stored) + bytes_of(stored));
    return draw(volume, default_scene(volume, glm::ivec2(side)));
  }

 private:
  std::optional<Renderer> renderer_;
};

TEST_P(FromFile, ThePatientsLeftIsOnTheRightHoweverItIsStored) {
  const auto head = [](const glm::dvec3& ras) {
    return std::max(ball(ras, {0, 0, 0}, 6), ball(ras, {-11, 3, 4}, 3));
  };
  Scene scene = seen_from(side_named("anterior"));
  scene.lighting = Lighting::headlight;
  std::vector<Pixels> pictures;
  for (const auto& [x, y] : {std::pair{1, 1}, {-1, 1}, {-1, -1}}) {  // RAS, LAS and LPS
    pictures.push_back(
        draw(load("a.nii", nifti_file(phantom<std::int16_t>({x, 0, 0, 0, y, 0, 0, 0, 1}, head))), scene));
    EXPECT_GT(alpha_at(pictures.back(), 11, 4), 0.9);
    EXPECT_EQ(alpha_at(pictures.back(), -11, 4), 0.0);
    EXPECT_LT(largest_difference(pictures.back(), pictures[0]), 1.0 / 255);
  }
}

TEST_P(FromFile, ASphereIsRoundUnderGantryTiltAndAMissingSlice) {
  const double tilt = glm::radians(20.0);
  const Volume scan = phantom<std::int16_t>({1, 0, 0, 0, std::cos(tilt), -std::sin(tilt), 0, 0, 1},
                                            [](const glm::dvec3& world) {
                                              return ball(world, {0, 0, 0}, 12);
                                            });
  for (int z = 0; z < scan.dims.z; ++z) write(std::to_string(z), dicom_file(dicom_image(slice_of(scan, z))));
  for (const bool missing : {false, true}) {
    if (missing) fs::remove(folder / "9");
    const Volume volume = load_volume(folder.path());
    EXPECT_THAT(volume.notes, Contains(HasSubstr("resampled")).Times(missing ? 1 : 0));
    const Pixels pixels = draw(volume, seen_from(side_named("left")));
    for (int i = 0; i < side * side; ++i) {
      const double radius = glm::length(glm::dvec2(glm::ivec2(i % side, i / side)) - (side - 1) / 2.0);
      if (std::abs(radius - 12.0) < 1.0) continue;
      ASSERT_EQ(pixels[i].a > 0.5F, radius < 12.0) << i;
    }
  }
}

TEST_P(FromFile, NanIsClearAndInfinityDoesNoHarm) {
  const Volume stored = phantom<float>(glm::dmat3(1.0), [](const glm::dvec3& world) -> double {
    if (world == glm::dvec3(-8.5)) return INFINITY;
    return world.x > 0.0 ? NAN : world.z / 15.5;
  });
  const Volume volume = load("a.nii", nifti_file(stored));
  Scene scene = seen_from({0, -1, 0});
  scene.transfers[0].points = {{.value = -1, .opacity = 0.5}, {.value = 1, .opacity = 0.5}};
  const Pixels pixels = draw(volume, scene);
  EXPECT_EQ(largest_difference(pixels, pixels), 0.0F) << "a pixel is not finite";
  EXPECT_GT(alpha_at(pixels, 8, 0), 0.9);  // The file is RAS, so its -x is on the right
  EXPECT_EQ(alpha_at(pixels, -8, 0), 0.0);
  const Volume nothing = phantom<float>(glm::dmat3(1.0), [](const glm::dvec3&) { return NAN; });
  EXPECT_THAT([&] { first_picture(nothing); },
              testing::ThrowsMessage<Error>(HasSubstr("every voxel is NaN")));
}

TEST_P(FromFile, TheFirstPictureIsTheSameAtAnyScaleOfValues) {
  const auto ramp = [](double scale, bool wild) {
    return phantom<float>(glm::dmat3(1.0), [=](const glm::dvec3& world) {
      return wild && world == glm::dvec3(0.5) ? 1e30 : scale * (30.0 - glm::length(world));
    });
  };
  const Pixels plain = first_picture(ramp(1.0, false));
  EXPECT_GT(alpha_at(plain, 0, 0), 0.1);
  for (const double scale : {1e-20, 1.5e6}) {
    EXPECT_LT(largest_difference(first_picture(ramp(scale, false)), plain), 1.0 / 255) << scale;
  }
  // Interpolation and the gradient spread the wild voxel by two along each axis. Nothing else may change.
  const Pixels wild = first_picture(ramp(1.0, true));
  const Camera camera = default_scene(load_volume(folder / "a.nrrd"), glm::ivec2(side)).camera;
  for (int i = 0; i < side * side; ++i) {
    const PixelRay ray =
        ray_through(camera, glm::ivec2(side), glm::dvec2(glm::ivec2(i % side, i / side)) + 0.5);
    if (glm::length(glm::cross(glm::dvec3(16.0) - ray.origin, ray.direction)) < 2.0 * std::sqrt(3.0))
      continue;
    ASSERT_LT(glm::distance(wild[i], plain[i]), 1.0 / 255) << i;
  }
}

TEST_P(FromFile, ACloseUpShowsTheEndOfAFileOverFourGigabytes) {
  const fs::path path = write("a_1024x1024x1025_float32.raw", "");
  fs::resize_file(path, (4LL << 20) * 1025 - 4);
  std::ofstream(path, std::ios::app) << bytes_of<float>({1000.0F});
  Scene scene = seen_from({0, 1, 0}, {1023, 1023, 1024});
  scene.camera.height = 12;
  const Pixels pixels = draw(load_volume(path), scene);
  EXPECT_GT(alpha_at(pixels, 0, 0), 0.9);
  EXPECT_EQ(alpha_at(pixels, 10, -10), 0.0);
}

INSTANTIATE_TEST_SUITE_P(Pictures, FromFile, testing::Values(Backend::cpu, Backend::cuda),
                         [](const auto& test) { return test.param == Backend::cpu ? "cpu" : "cuda"; });

}  // namespace
}  // namespace volrender::test
