#include <algorithm>
#include <cmath>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "include/volrender/volrender.hpp"
#include "tests/scene/errors.hpp"
#include "tests/support/files.hpp"
#if VOLRENDER_HAS_CUDA
#include "renderer/bench/gpu.hpp"
#endif

namespace volrender::api {
namespace {

using nlohmann::json;
using test::error_of;
using testing::HasSubstr;

constexpr std::size_t numbers = std::size_t{4} * 16 * 8;
constexpr std::size_t middle_alpha = 4 * (16 * 4 + 8) + 3;

/// 20 mm of white with an extinction of 0.05 per mm at the value 100.
class Library : public testing::Test {
 protected:
  Scene slab() const {
    Scene scene(Volume::wrap(std::span(voxels), {.dims = {10, 10, 5}, .spacing = {2, 2, 4}}), 16, 8);
    scene.set("lighting", "none");
    scene.set("background", "[0, 0, 0, 0]");
    scene.set("transfer", R"({"points": [[0, 1, 1, 1, 0], [100, 1, 1, 1, 0.632121]], "unit_distance": 20})");
    scene.set("camera", R"({"position": [9, 9, 99], "target": [9, 9, 0], "up": [0, 1, 0], "height": 40})");
    return scene;
  }

  template <class Number>
  std::vector<Number> picture(const Scene& scene) {
    std::vector<Number> rgba(numbers);
    renderer.render(scene, rgba);
    return rgba;
  }

  std::vector<std::uint16_t> voxels = std::vector<std::uint16_t>(500, 100);
  Renderer renderer;
};

TEST_F(Library, DrawsWrappedVoxelsIntoHostMemory) {
  Scene scene = slab();
  for (const char* supersampling : {"1", "2"}) {
    scene.set("supersampling", supersampling);
    EXPECT_NEAR(picture<float>(scene)[middle_alpha], 0.632, 1.0 / 255);
    EXPECT_EQ(picture<std::uint8_t>(scene)[middle_alpha], 161);
    EXPECT_EQ(picture<std::uint8_t>(scene)[3], 0);
  }
}

TEST_F(Library, ChangedVoxelsShowOnceWrappedAgain) {
  ASSERT_GT(picture<float>(slab())[middle_alpha], 0.6);
  std::ranges::fill(voxels, 0);
  EXPECT_EQ(picture<float>(slab())[middle_alpha], 0.0F);
}

TEST_F(Library, CopiesAreIndependentAndARefusedEditChangesNothing) {
  const Scene first = slab();
  Scene second = first;
  EXPECT_THAT(error_of([&] { second.set("stepp", "1"); }), HasSubstr("stepp"));
  EXPECT_THAT(error_of([&] { second.set_view("sideways"); }), HasSubstr("sideways"));
  EXPECT_THAT(error_of([&] { second.orbit(NAN); }), HasSubstr("finite"));
  EXPECT_EQ(second.json(), first.json());
  second.orbit(90.0);
  EXPECT_NEAR(json::parse(second.json())["camera"]["position"][0], 108.0, 1e-9);
  EXPECT_EQ(json::parse(first.json())["camera"]["position"][0], 9.0);
}

TEST_F(Library, RefusesMemoryThatDoesNotFitItsDescription) {
  const auto wrapping = [&](const Grid& grid) {
    return error_of([&] { Volume::wrap(std::span(voxels), grid); });
  };
  EXPECT_THAT(wrapping({.dims = {10, 10, 6}}), HasSubstr("take 1200 bytes, but 1000 were given"));
  EXPECT_THAT(wrapping({.dims = {-10, -10, 5}}), HasSubstr("positive"));
  EXPECT_THAT(wrapping({.dims = {10, 10, 5}, .spacing = {1, 0, 1}}), HasSubstr("spacing"));
  EXPECT_THAT(error_of([&] {
                Volume::wrap(std::as_bytes(std::span(voxels)).subspan(1, 2), "int16", {{1, 1, 1}});
              }),
              HasSubstr("aligned"));
  std::vector<float> small(numbers - 1);
  EXPECT_THAT(error_of([&] { renderer.render(slab(), small); }), HasSubstr("the buffer holds 511"));
}

TEST_F(Library, ReadsAndWritesFiles) {
  const test::TemporaryFolder folder;
  test::write_file(folder / "a_2x2x2_uint8.raw", "01234567");
  const Volume volume = Volume::load(folder / "a_2x2x2_uint8.raw");
  EXPECT_EQ(json::parse(volume.info())["max"], '7');
  EXPECT_EQ(Scene::open(folder / "a_2x2x2_uint8.raw").json(), Scene(volume, 1280, 960).json());
  renderer.save(slab(), folder / "slab.png");
  EXPECT_EQ(test::read_file(folder / "slab.png").substr(1, 3), "PNG");
}

TEST_F(Library, DeviceMemoryNeedsCuda) {
  std::vector<float> rgba(numbers);
  EXPECT_THAT(error_of([&] { Renderer({.cuda = false}).render_to_device(slab(), rgba); }),
              HasSubstr("needs the CUDA"));
}

#if VOLRENDER_HAS_CUDA
TEST_F(Library, DrawsIntoDeviceMemory) {
  if (!renderer.uses_cuda()) GTEST_SKIP() << "There is no GPU";
  const GpuMemory memory = allocate_on_gpu(numbers * sizeof(float));
  const auto copied = [&]<class Number>(std::vector<Number> rgba) {
    renderer.render_to_device(slab(), std::span(static_cast<Number*>(memory.get()), numbers));
    check_cuda(cudaMemcpy(rgba.data(), memory.get(), numbers * sizeof(Number), cudaMemcpyDeviceToHost),
               "copy");
    return rgba;
  };
  EXPECT_EQ(copied(std::vector<float>(numbers)), picture<float>(slab()));
  EXPECT_EQ(copied(std::vector<std::uint8_t>(numbers)), picture<std::uint8_t>(slab()));
}
#endif

}  // namespace
}  // namespace volrender::api
