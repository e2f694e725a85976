// The actions, options and exit statuses of the command line.

#include <fmt/format.h>

#include "renderer/output/compare.hpp"
#include "renderer/output/picture_files.hpp"
#include "tests/cli/program.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST_F(Program, AnswersHelpVersionAndListings) {
  EXPECT_THAT(succeed("volrender --help"), HasSubstr("--turntable"));
  EXPECT_THAT(succeed("volrender --version"), testing::MatchesRegex("volrender [0-9.]+\n"));
  EXPECT_THAT(succeed("volrender --list-presets"), AllOf(HasSubstr("ct-bone"), HasSubstr("viridis")));
  EXPECT_EQ(succeed("volrender --list-variants | cut -d' ' -f1 | paste -sd' '"),
            "auto pragma macro function template rolled compiler baseline back-to-front\n");
}

TEST_F(Program, WithNoDisplayWritesAPictureUnderANewName) {
  write("balls.png", "taken");
  const Outcome outcome = run("volrender balls.nrrd --size 40x30");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("display"), HasSubstr("balls-2.png")));
  EXPECT_EQ(read("balls.png"), "taken");
  EXPECT_GT(share_covered(picture("balls-2.png")), 0.1);
}

TEST_F(Program, SaysWhyItTookTheCpu) {
  const Outcome automatic = run("CUDA_VISIBLE_DEVICES= volrender slab.json -o a.png");
  EXPECT_EQ(automatic.status, 0);
  EXPECT_THAT(automatic.err, HasSubstr("rendering on the CPU: "));
  EXPECT_THAT(run("volrender slab.json --backend cpu -o a.png").err, Not(HasSubstr("CPU")));
  expect_failure("CUDA_VISIBLE_DEVICES= volrender slab.json --backend cuda -o a.png", 1, "CUDA");
}

TEST_F(Program, WrongUsageEndsWithStatus2AndWritesNothing) {
  const std::vector<std::string> before = files();
  for (const std::string arguments : {"--bogus",
                                      "--size 0x4",
                                      "--size 16385x1",
                                      "--size big",
                                      "--mode xray",
                                      "--lighting sun",
                                      "--step 0",
                                      "--step nan",
                                      "--variant fast",
                                      "--unroll 3",
                                      "--unroll 1 --variant macro",
                                      "--backend gl",
                                      "--view top",
                                      "--preset bones",
                                      "--dims 1,2",
                                      "--type int7",
                                      "--spacing 1,1,0",
                                      "--memory-limit lots",
                                      "--frames 0",
                                      "--turntable 0",
                                      "--json",
                                      "--resume",
                                      "--background pink",
                                      "--cut inside",
                                      "--crop 1,0,0,0,1,1",
                                      "--channels 1",
                                      "--step"}) {
    expect_failure("volrender balls.nrrd -o a.png " + arguments, 2, arguments.substr(0, arguments.find(' ')));
  }
  expect_failure("volrender balls.nrrd -o a.bmp", 2, ".png");
  expect_failure("volrender balls.nrrd -o a.mp4", 2, "--turntable");
  expect_failure("volrender balls.nrrd --turntable 4", 2, "-o");
  expect_failure("volrender balls.nrrd -o a.png --set colour=1", 2, "colour");
  expect_failure("volrender -o a.png", 2, "name a volume");
  expect_failure("volrender", 2, "name a volume");
  EXPECT_EQ(files(), before);
}

TEST_F(Program, BadInputGetsOneLineThatNamesItAndStatus1) {
  write("short_4x4x4_uint16.raw", std::string(100, '\0'));
  write("bare.raw", "12345678");
  write("typo.json", R"({"volume": "balls.nrrd", "lightning": "none"})");
  write("cut.json", R"({"volume": "balls.nrrd", )");
  write("moved.json", R"({"volume": "gone.nrrd"})");
  write("deep.json", std::string(100000, '['));
  write("empty.json", "");
  write("map.json", R"([{"RGBPoints": [0, 0, 0, 1]}])");
  write("cut.vp", "1\n1\n");
  write_nrrd("nan.nrrd", phantom({4, 4, 4}, [](const glm::dvec3&) { return NAN; }));
  const std::pair<std::string, std::string> faults[] = {{"missing.nrrd", "missing.nrrd"},
                                                        {"missing.json", "missing.json"},
                                                        {"short_4x4x4_uint16.raw", "128"},
                                                        {"bare.raw", "--dims"},
                                                        {"typo.json", "typo.json: unknown key \"lightning\""},
                                                        {"cut.json", "cut.json: it is not valid JSON"},
                                                        {"empty.json", "empty.json: it is not valid JSON"},
                                                        {"moved.json", "gone.nrrd does not exist"},
                                                        {"deep.json", "nested"},
                                                        {"nan.nrrd", "nan.nrrd: every voxel is NaN"},
                                                        {"balls.nrrd --preset cut.vp", "cut.vp"},
                                                        {"cut.vp", "--preset"},
                                                        {"map.json", "--preset"},
                                                        {"balls.nrrd --preset none.json", "none.json"},
                                                        {"balls.nrrd --compare none.png", "none.png"},
                                                        {"balls.nrrd --compare bare.raw", "not a PNG"},
                                                        {"--example foot", "head"}};
  for (const auto& [arguments, words] : faults) {
    const Outcome outcome = run("volrender -o a.png " + arguments);
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_THAT(outcome.err, AllOf(HasSubstr(words), testing::MatchesRegex("volrender: [^\n]*\n")));
  }
  EXPECT_THAT(files(), Not(testing::Contains("a.png")));
}

TEST_F(Program, InfoDescribesARawFileByOptionsOrName) {
  write("v.raw", std::string("\1\0\2\0\3\0\4\0\5\0\6\0\7\0\x08\0\x09\0\x0a\0\x0b\0\x0c\0", 24));
  const json info =
      json::parse(succeed("volrender v.raw --dims 3,2,2 --type uint16 --spacing 1,2,0.5 --info --json"));
  const json expected = json::parse(R"({"dims": [3, 2, 2], "channels": 1, "frames": 1, "type": "uint16",
      "spacing": [1, 2, 0.5], "origin": [0, 0, 0], "axes": [[1, 0, 0], [0, 2, 0], [0, 0, 0.5]],
      "min": 1, "max": 12, "mean": 6.5, "nan_count": 0})");
  for (const auto& item : expected.items()) EXPECT_EQ(info.at(item.key()), item.value()) << item.key();
  EXPECT_TRUE(info.contains("unit"));
  EXPECT_EQ(json::parse(succeed("cp v.raw a_2x3x2_uint16.raw; volrender a_*.raw --info --json"))["dims"],
            json({2, 3, 2}));
  EXPECT_EQ(json::parse(succeed("volrender slab.json --info --json"))["dims"], json({20, 20, 20}));
  EXPECT_THAT(succeed("volrender balls.nrrd --info"), HasSubstr("float32"));
  expect_failure("volrender balls.nrrd --info >/dev/full", 1, "standard output");
}

TEST_P(ProgramOnBackend, BenchPrintsOnlyJson) {
  const std::string bench =
      "volrender balls.nrrd --bench --json --seconds 0 --size 16x12 --backend " + backend;
  const json one = json::parse(succeed(bench + " --frames 3 --variant macro --unroll 8"));
  EXPECT_EQ(one.at("backend"), backend);
  EXPECT_NE(one.at("device"), "");
  EXPECT_EQ(one.at("size"), json({16, 12}));
  EXPECT_EQ(one.at("frames"), 3);
  ASSERT_EQ(one.at("results").size(), 1U);
  const json& result = one["results"][0];
  EXPECT_EQ(result.at("variant"), "macro");
  EXPECT_EQ(result.at("unroll"), 8);
  EXPECT_GT(result.at("mean_ms"), 0.0);
  EXPECT_GE(result.at("p95_ms"), result.at("median_ms"));

  const json all = json::parse(succeed(bench));
  EXPECT_EQ(all.at("frames"), 8);
  std::set<std::string> names;
  for (const json& each : all.at("results")) names.insert(each.at("variant"));
  EXPECT_EQ(names.size(), 9U);
}

TEST_F(Program, VariantsAreChosenByNameAndFactor) {
  const Picture automatic = draw("balls.nrrd --size 32x24");
  for (const std::string variant : {"--variant template --unroll 16", "--variant function", "--unroll 2",
                                    "--variant rolled --unroll 1", "--variant back-to-front"}) {
    EXPECT_GT(compare(draw("balls.nrrd --size 32x24 " + variant), automatic).psnr_db, 40.0) << variant;
  }
  expect_failure("volrender balls.nrrd --mode mip --variant macro -o a.png", 1, "baseline");
}

TEST_P(ProgramOnBackend, CompareAcceptsOnlyTheSamePicture) {
  const Picture right = draw("balls.nrrd --size 60x40");
  const std::string command = fmt::format("volrender balls.nrrd --backend {} --compare ", backend);
  EXPECT_THAT(succeed(command + "drawn.png"), HasSubstr("dB"));

  Picture black = right;
  Picture mirrored = right;
  Picture upside_down = right;
  Picture dimmer = right;
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 60; ++x) {
      for (int c = 0; c < 3; ++c) {
        const std::uint8_t value = right.pixel(x, y)[c];
        black.pixel(x, y)[c] = 0;
        mirrored.pixel(59 - x, y)[c] = value;
        upside_down.pixel(x, 39 - y)[c] = value;
        dimmer.pixel(x, y)[c] = value * 9 / 10;
      }
    }
  }
  for (const Picture& wrong : {black, mirrored, upside_down, dimmer}) {
    write_picture(wrong, folder / "wrong.png");
    const Outcome outcome = run("rm -f *-difference.png; " + command + "wrong.png");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("wrong-difference.png"));
    EXPECT_GT(share_covered(picture("wrong-difference.png")), 0.02);
  }
  EXPECT_EQ(json::parse(run(command + "wrong.png --json").out).at("match"), false);
}

TEST_F(Program, OptionsOverrideTheScene) {
  const json scene = scene_of(
      "slab.json --size 269x101 --mode iso --lighting headlight --step 0.25 --volume balls.nrrd --iso 7 "
      "--background '#ff0000' --supersample 2 --scale-bar --density 2 --brightness 3 --samples 5 "
      "--crop 0,0,0,1,1,0.5 --cut left,superior --set material.specular=0.3");
  const json expected =
      json::parse(R"({"version": 1, "size": [269, 101], "mode": "iso", "lighting": "headlight",
      "step": 0.25, "volume": "balls.nrrd", "iso_value": 7, "background": [1, 0, 0, 1], "supersampling": 2,
      "density": 2, "brightness": 3, "samples": 5, "crop": {"low": [0, 0, 0], "high": [1, 1, 0.5]}, "cutaway": true,
      "clip_planes": [{"point": [11.5, 9.5, 7.5], "normal": [1, 0, 0]},
                      {"point": [11.5, 9.5, 7.5], "normal": [0, 0, 1]}]})");
  for (const auto& item : expected.items()) EXPECT_EQ(scene.at(item.key()), item.value()) << item.key();
  EXPECT_EQ(scene["material"]["specular"], 0.3);
  EXPECT_EQ(scene["annotations"]["scale_bar"], true);
  EXPECT_EQ(scene_of("slab.json --preset ct-bone")["transfer"]["points"][0][0], 150);
  EXPECT_EQ(scene_of("balls.nrrd --window -5,9")["transfer"]["points"][0][0], -5);
  EXPECT_EQ(scene_of("slab.json --stars 3")["stars"].size(), 3U);
}

TEST_F(Program, ViewsLookFromTheSideThatTheyName) {
  const std::tuple<std::string, int, double> views[] = {
      {"anterior", 1, -1}, {"posterior", 1, 1}, {"left", 0, 1}, {"right", 0, -1},
      {"superior", 2, 1},  {"inferior", 2, -1}, {"+x", 0, 1},   {"-x", 0, -1},
      {"+y", 1, 1},        {"-y", 1, -1},       {"+z", 2, 1},   {"-z", 2, -1}};
  for (const auto& [name, axis, sign] : views) {
    const json camera = scene_of("balls.nrrd --view " + name)["camera"];
    glm::dvec3 offset;
    for (int i = 0; i < 3; ++i)
      offset[i] = camera["position"][i].get<double>() - camera["target"][i].get<double>();
    EXPECT_NEAR(glm::normalize(offset)[axis], sign, 1e-9) << name;
  }
}

TEST_P(ProgramOnBackend, ASavedSceneDrawsTheSamePictureFromAnywhere) {
  const Picture first = draw("balls.nrrd --size 40x30 --spacing 1,1,2 --orbit 20,10 --save-scene s.json");
  succeed("mkdir 'mes scènes' && volrender s.json --save-scene 'mes scènes/T.JSON'");
  EXPECT_EQ(json::parse(read("mes scènes/T.JSON"))["volume"], "../balls.nrrd");
  EXPECT_EQ(draw("'mes scènes/T.JSON'").rgba, first.rgba);
}

TEST_F(Program, AMemoryLimitKeepsThePicture) {
  EXPECT_TRUE(compare(draw("balls.nrrd --size 32x24 --memory-limit 512M"), draw("balls.nrrd --size 32x24"))
                  .matches());
}

}  // namespace
}  // namespace volrender::test
