// Draws each scene of tests/screenshots with every variant that it has, and compares it with the picture
// beside it. `cmake --build build --target renew-screenshots` makes those pictures again.

#include <gtest/gtest.h>

#include <cstdlib>
#include <set>

#include "renderer/backend/variants.hpp"
#include "renderer/output/compare.hpp"
#include "renderer/output/input.hpp"
#include "renderer/output/picture_files.hpp"
#include "renderer/output/png.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {
namespace {

namespace fs = std::filesystem;

std::set<std::string> scene_names() {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator(project_path("tests/screenshots"))) {
    if (file.extension() == ".json") names.insert(file.stem());
  }
  return names;
}

void expect_reference(Renderer& renderer, const OpenedInput& input, const fs::path& reference) {
  const Picture expected = read_picture(reference);
  for (const Variant& variant : variants_for(input.scene)) {
    Picture picture;
    draw_picture({renderer, input.volume, input.scene, {.variant = variant}}, picture);
    const Difference difference = compare(picture, expected);
    if (difference.matches()) continue;
    const fs::path path = built_path(reference.stem().string() + " " + label_of(variant) + " difference.png");
    write_picture(difference.picture, path);
    ADD_FAILURE() << difference.summary() << "; see " << path;
  }
}

class Screenshot : public testing::TestWithParam<std::string> {
 protected:
  static void check(Renderer& renderer) {
    const std::string name = project_path("tests/screenshots") / GetParam();
    expect_reference(renderer, open_input(name + ".json"), name + ".png");
  }
};

TEST_P(Screenshot, OnTheCpu) {
  Renderer renderer({.backend = Backend::cpu});
  check(renderer);
}

TEST_P(Screenshot, OnCuda) {
  Renderer renderer;
  if (renderer.device().backend == Backend::cuda) return check(renderer);
  ASSERT_EQ(std::getenv("VOLRENDER_REQUIRE_CUDA"), nullptr) << renderer.device().why_not_cuda;
  GTEST_SKIP() << renderer.device().why_not_cuda;
}

INSTANTIATE_TEST_SUITE_P(Scenes, Screenshot, testing::ValuesIn(scene_names()),
                         [](const auto& each) { return each.param; });

// These two files are as release 0.1 wrote them, and are never renewed.
TEST(StoredFiles, OfVersion1StillGiveTheirPicture) {
  const fs::path picture = project_path("tests/output/version_1.png");
  const OpenedInput from_png = open_input(picture, {.volume = project_path("data/head.raw")});
  EXPECT_TRUE(from_png.volume->notes.empty()) << "The hash must still be recognised";
  OpenedInput from_json = open_input(project_path("tests/output/version_1.json"));
  from_json.scene.volume = from_png.scene.volume;
  EXPECT_TRUE(from_json.scene == from_png.scene);
  Renderer renderer;
  expect_reference(renderer, from_png, picture);
}

}  // namespace
}  // namespace volrender::test
