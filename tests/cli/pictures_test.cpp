// What picture files hold, and that writing them never does harm.

#include <sstream>

#include <fmt/format.h>
#include <stb_image.h>

#include "renderer/output/compare.hpp"
#include "renderer/output/picture_files.hpp"
#include "tests/cli/program.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_P(ProgramOnBackend, PngHasStraightAlpha) {
  EXPECT_EQ(pixel_at(draw("slab.json"), 4, 3), glm::ivec4(255, 255, 255, 161));
  EXPECT_EQ(pixel_at(draw("slab.json --background 0,0,1"), 4, 3), glm::ivec4(161, 161, 255, 255));
}

TEST_F(Program, SupersampledEdgesHaveNoDarkFringe) {
  // The slab's sides fall in the middle of the second and seventh columns.
  const Picture edge = draw("slab.json --set camera.height=24 --supersample 4");
  EXPECT_EQ(pixel_at(edge, 0, 3).a, 0);
  EXPECT_EQ(pixel_at(edge, 1, 3), glm::ivec4(255, 255, 255, 81));
  EXPECT_EQ(pixel_at(edge, 2, 3), glm::ivec4(255, 255, 255, 161));
}

TEST_P(ProgramOnBackend, NpyIsPremultipliedAndBareWithItsTopRowFirst) {
  const std::vector<glm::vec4> pixels =
      draw_linear("slab.json --cut -y --background white --brightness 3 --scale-bar --color-bar");
  EXPECT_THAT(read("drawn.npy").substr(0, 128),
              AllOf(testing::StartsWith("\x93NUMPY"), testing::EndsWith("\n"),
                    HasSubstr("{'descr': '<f4', 'fortran_order': False, 'shape': (6, 8, 4), }")));
  ASSERT_EQ(pixels.size(), 48U);
  for (int i = 0; i < 48; ++i)
    EXPECT_LT(glm::distance(pixels[i], glm::vec4(i < 24 ? 0.632F : 0.0F)), 0.004) << i;
}

TEST_F(Program, JpegAndHdrAreReadByOthers) {
  succeed("volrender slab.json -o a.JPG; volrender slab.json --size 40x30 -o a.hdr");
  EXPECT_NEAR(pixel_at(picture("a.JPG"), 4, 3).g, 161, 1);
  glm::ivec3 shape;
  float* radiance = stbi_loadf((folder / "a.hdr").c_str(), &shape.x, &shape.y, &shape.z, 0);
  ASSERT_NE(radiance, nullptr);
  EXPECT_EQ(shape, glm::ivec3(40, 30, 3));
  EXPECT_NEAR(radiance[40 * 30 * 3 - 1], 0.632, 0.005);
  stbi_image_free(radiance);
}

TEST_P(ProgramOnBackend, AnySizeIsExact) {
  EXPECT_EQ(draw("slab.json --size 269x101").size, glm::ivec2(269, 101));
  EXPECT_EQ(pixel_at(draw("slab.json --size 1x16384 --supersample 2"), 0, 16383).a, 161);
}

TEST_F(Program, APngBringsItsViewBackAndNamesNoFile) {
  succeed("mkdir secret-folder; cp balls.nrrd secret-folder/secret-name.nrrd");
  const Picture first =
      draw("\"$PWD\"/secret-folder/secret-name.nrrd --size 80x60 --view left --colormap gray --scale-bar");
  EXPECT_THAT(read("drawn.png"), AllOf(Not(HasSubstr("secret")), Not(HasSubstr("volrender-test"))));
  succeed("mv drawn.png figure.png");
  expect_failure("volrender figure.png -o a.png", 1, "--volume");
  EXPECT_EQ(draw("figure.png --volume balls.nrrd").rgba, first.rgba);
  EXPECT_THAT(run("volrender figure.png --volume balls.nrrd -o a.png").err,
              Not(HasSubstr("is not the volume")));
  EXPECT_THAT(run("volrender figure.png --volume slab_*.raw -o a.png").err, HasSubstr("is not the volume"));

  std::string damaged = read("figure.png");
  damaged[damaged.find("\"mode\"") + 2] = 'a';
  write("damaged.png", damaged);
  expect_failure("volrender damaged.png --volume balls.nrrd -o a.png", 1, "damaged");
  write_picture(first, folder / "edited.png");
  expect_failure("volrender edited.png --volume balls.nrrd -o a.png", 1, "edited.png holds no scene");
  expect_failure("volrender figur.png --volume balls.nrrd -o a.png", 1, "figur.png: there is no such file");
}

TEST_F(Program, AnOutputNeverReplacesAnInput) {
  succeed(
      "volrender slab.json -o view.png; volrender slab.json -o v.npy; ln -s view.png link.png; "
      "cp slab.json key.json; printf '\\x5c\\x01' >pair.hdr");
  const std::string before = succeed("cksum *");
  for (const std::string arguments :
       {"slab.json --save-scene ./slab.json", "view.png --volume balls.nrrd -o view.png",
        "view.png --volume balls.nrrd -o link.png", "slab.json --compare view.png -o view.png",
        "v.npy -o v.npy", "slab.json --keyframe key.json --save-scene key.json -o m.png",
        "slab.json -o pair.hdr"}) {
    expect_failure("volrender " + arguments, 1, "will not be replaced");
  }
  EXPECT_EQ(succeed("cksum *"), before);
}

TEST_F(Program, AFullDiskLeavesWhatWasThere) {
  for (const std::string name : {"a.png", "a.jpg", "a.hdr", "a.npy"}) {
    write(name, "# before");
    const std::vector<std::string> before = files();
    expect_failure("ulimit -f 1; volrender balls.nrrd --backend cpu --size 96x72 -o " + name, 1,
                   "cannot write " + name);
    EXPECT_EQ(read(name), "# before");
    EXPECT_EQ(files(), before);
  }
  expect_failure("volrender slab.json -o nowhere/a.png", 1, "folder does not exist");
  expect_failure("mkdir d.png; volrender slab.json -o d.png", 1, "not a plain file");
}

TEST_F(Program, ReplacingAPictureKeepsItsPermissionsAndLinks) {
  EXPECT_EQ(succeed("touch a.png; chmod 600 a.png; ln -s a.png b.png; volrender slab.json -o b.png; "
                    "stat -c %a a.png; readlink b.png"),
            "600\na.png\n");
  EXPECT_EQ(picture("a.png").size, glm::ivec2(8, 6));
}

TEST_P(ProgramOnBackend, TheFirstPictureIsTheSameInAnyUnitOfLength) {
  const Picture plain = draw("balls.nrrd --size 64x48");
  EXPECT_GT(share_covered(plain), 0.1);
  for (const std::string spacing : {"1e-9,1e-9,1e-9", "1e20,1e20,1e20"}) {
    EXPECT_LE(compare(draw("balls.nrrd --size 64x48 --spacing " + spacing), plain).largest, 1) << spacing;
  }
}

TEST_P(ProgramOnBackend, TheFirstPictureIsTheSameForAnyRangeOfValues) {
  const auto ramp = [this](double scale, bool wild_voxel) {
    write_nrrd("ramp.nrrd", phantom({24, 24, 24}, [=](const glm::dvec3& p) {
                 return wild_voxel && p.x + p.y + p.z > 2.85 ? 1e30 : scale * (4.0 + 2.0 * p.x + p.y + p.z);
               }));
    return std::string("ramp.nrrd --size 64x48");
  };
  const Picture plain = draw(ramp(1.0, false));
  const Picture unlit = draw(ramp(1.0, false) + " --lighting none");
  EXPECT_GT(share_covered(plain), 0.1);
  for (const double scale : {1e-20, 1.0, 1.5e6}) {
    SCOPED_TRACE(scale);
    EXPECT_LE(compare(draw(ramp(scale, false)), plain).largest, 1);
    EXPECT_TRUE(compare(draw(ramp(scale, true) + " --lighting none"), unlit).matches());
    // The voxel rightly turns the normals within two voxels of it, which cover 0.5% of the picture.
    const Difference lit = compare(draw(ramp(scale, true)), plain);
    EXPECT_LT(lit.share_far_off, 0.005);
    EXPECT_LT(lit.largest, 128);
  }
}

TEST_F(Program, EveryModeHasAFirstPicture) {
  for (const std::string mode : {"composite", "mip", "minip", "average", "iso", "nebula"}) {
    EXPECT_GT(share_covered(draw("balls.nrrd --size 48x36 --mode " + mode)), 0.05) << mode;
  }
}

TEST_F(Program, AProjectionShowsOnALightBackground) {
  write("white.json", R"({"volume": "balls.nrrd", "background": [1, 1, 1, 1]})");
  write("mip.json", R"({"volume": "balls.nrrd", "background": [1, 1, 1, 1], "mode": "mip"})");
  for (const std::string arguments : {"balls.nrrd --mode mip --background white", "white.json --mode average",
                                      "mip.json", "mip.json --preset auto", "mip.json --background black"}) {
    EXPECT_GT(share_covered(draw(arguments + " --size 48x36")), 0.05) << arguments;
  }
  EXPECT_EQ(scene_of("mip.json --mode composite"), scene_of("white.json"));
}

TEST_F(Program, SaysWhenAModeLeavesChannelsOutAndGivesThemNoColorBar) {
  write("two.json",
        R"({"volume": "balls.nrrd", "size": [120, 90], "mode": "iso", "iso_value": 50, "lighting": "none",
      "transfer": [{"points": [[0, 1, 0, 0, 1]]}, {"channel": 0, "points": [[0, 0, 1, 0, 1]]}]})");
  EXPECT_THAT(run("volrender two.json -o a.png").err, HasSubstr("only the first channel"));
  EXPECT_EQ(draw("two.json --color-bar").rgba, draw("two.json --color-bar --channels 0").rgba);
}

TEST_F(Program, EveryRealFileHasAFirstPictureThatIsNeitherBlankNorFull) {
  const auto table = outside_data("formats/expected.tsv");
  if (!table) GTEST_SKIP() << "VOLRENDER_TEST_DATA has no sample files";
  // One file for each distinct mean: the others hold the same voxels.
  std::istringstream names(
      succeed(fmt::format(R"(awk -F'\t' 'NR > 1 && !seen[$10]++ {{print $1}}' "{}")", table->string())));
  for (std::string name; names >> name;) {
    const double share =
        share_covered(draw(fmt::format("'{}' --size 48x36", (table->parent_path() / name).string())));
    EXPECT_THAT(share, testing::AllOf(testing::Gt(0.04), testing::Lt(0.7))) << name;
  }
}

}  // namespace
}  // namespace volrender::test
