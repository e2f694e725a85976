#include <fmt/format.h>

#include "renderer/output/compare.hpp"
#include "tests/cli/program.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

using testing::HasSubstr;

class Movie : public Program {
 protected:
  /// Returns the start of a script in which `ffmpeg` runs `body`.
  std::string with_encoder(const std::string& body) const {
    succeed("mkdir -p bin; touch bin/ffmpeg; chmod +x bin/ffmpeg");
    write("bin/ffmpeg", "#!/bin/bash\n" + body + "\n");
    return "PATH=$PWD/bin:$PATH; ";
  }
};

class EncodedMovie : public Program {
 protected:
  void SetUp() override {
    if (run("command -v ffmpeg && command -v ffprobe").status != 0) GTEST_SKIP() << "ffmpeg is not installed";
  }
};

TEST_P(ProgramOnBackend, ATurntableStartsAtTheViewAndTurnsEvenly) {
  const std::string scene = "balls.nrrd --size 40x30 --lighting headlight";
  succeed(fmt::format("volrender {} --backend {} --turntable 4 -o t.png", scene, backend));
  EXPECT_EQ(succeed("echo t_*"), "t_0000.png t_0001.png t_0002.png t_0003.png\n");
  EXPECT_EQ(picture("t_0000.png").rgba, draw(scene).rgba);
  EXPECT_TRUE(compare(picture("t_0003.png"), draw(scene + " --orbit -90,0")).matches());
  EXPECT_FALSE(compare(picture("t_0003.png"), picture("t_0001.png")).matches());
}

TEST_F(Movie, ATimeSeriesPlaysEachFrameWithOneTransferFunction) {
  Volume series =
      phantom({8, 8, 24}, [](const glm::dvec3& p) { return 2 + std::floor(1.5 * p.z + 1.5) + 0.1 * p.x; });
  series.dims.z = 8;
  series.frames = 3;
  write_nrrd("series.nrrd", series);
  succeed("volrender series.nrrd --backend cpu --mode mip --size 16x12 --time-series -o 'f##.png'");
  EXPECT_EQ(succeed("echo f*"), "f00.png f01.png f02.png\n");
  EXPECT_LT(pixel_at(picture("f00.png"), 8, 6).g + 50, pixel_at(picture("f01.png"), 8, 6).g);
  EXPECT_EQ(picture("f02.png").rgba, draw("series.nrrd --mode mip --size 16x12 --frame 2").rgba);
  expect_failure("volrender balls.nrrd --time-series -o f.png", 1, "one time frame");
}

TEST_F(Movie, KeyframesLeadFromOneSceneToTheNext) {
  succeed(
      "volrender slab.json --crop 0,0,0,1,1,0.5 -o end.png; "
      "volrender slab.json --keyframe end.png --length 3 -o k%d.png");
  // 20, 15 and 10 voxels of the slab are left.
  EXPECT_NEAR(pixel_at(picture("k0.png"), 4, 3).a, 161, 1);
  EXPECT_NEAR(pixel_at(picture("k1.png"), 4, 3).a, 135, 1);
  EXPECT_NEAR(pixel_at(picture("k2.png"), 4, 3).a, 100, 1);
}

TEST_F(Movie, ResumingDrawsOnlyWhatIsMissingOrOutOfDate) {
  const std::string command =
      "volrender balls.nrrd --backend cpu --size 16x12 --turntable 5 -o t.png --resume";
  const std::string whole = succeed(command + "; cksum t_*");
  const std::string kept = succeed("stat -c %i t_0002.png");
  EXPECT_THAT(run("rm t_0001.png; cp t_0000.png t_0004.png; " + command).err, HasSubstr("3 were there"));
  EXPECT_EQ(succeed("cksum t_*"), whole);
  EXPECT_EQ(succeed("stat -c %i t_0002.png"), kept);
}

TEST_F(Movie, AMissingOrFailingEncoderLeavesWhatWasThere) {
  const std::string command = "volrender slab.json --backend cpu --turntable 3 -o m.mp4";
  write("m.mp4", "before");
  expect_failure("PATH=${PATH%%:*}; " + command, 1, "install ffmpeg");
  expect_failure(with_encoder("echo half; echo 'no such codec' >&2; exit 1") + command, 1, "no such codec");
  expect_failure(with_encoder("cat; kill -KILL $$") + command, 1, "Killed");
  expect_failure(with_encoder("cat >/dev/null") + command, 1, "ffmpeg failed");
  EXPECT_EQ(read("m.mp4"), "before");
}

TEST_F(Movie, CtrlCLeavesWhatWasThere) {
  const std::string start = with_encoder("head -c 200; kill -INT $PPID; cat");
  write("m.mp4", "before");
  const std::vector<std::string> before = files();
  EXPECT_EQ(
      run(start +
          "env --default-signal=INT volrender slab.json --backend cpu --turntable 1000000 -o m.mp4; exit $?")
          .status,
      130);
  EXPECT_EQ(read("m.mp4"), "before");
  EXPECT_EQ(files(), before);
}

TEST_F(Movie, ALongJobShowsTheTimeLeft) {
  // The encoder takes nothing until its input is full and a second has passed.
  const Outcome outcome =
      run(with_encoder("sleep 1; wc -c") +
          "volrender slab.json --backend cpu --size 1024x512 --zoom 0.01 --turntable 24 -o m.mp4");
  EXPECT_THAT(outcome.err, testing::ContainsRegex("Rendering [0-9]+%, [0-9]+:[0-9][0-9] left"));
  EXPECT_EQ(read("m.mp4"), fmt::format("{}\n", 24 * 1024 * 512 * 3 / 2));
}

TEST_F(EncodedMovie, PlaysInSlideSoftwareWithTheRightColors) {
  const std::string name = "-my $(film); 100%.mp4";
  succeed(
      fmt::format("volrender slab.json --size 65x47 --background 0.8,0.2,0,0 --turntable 6 --fps 24 -o "
                  "'./{0}'; mv -- '{0}' m.mp4",
                  name));
  EXPECT_EQ(succeed("ffprobe -v error -show_entries "
                    "stream=codec_name,width,height,pix_fmt,r_frame_rate,nb_frames -of csv=p=0 m.mp4"),
            "h264,66,48,yuv420p,24/1,6\n");
  EXPECT_LT(read("m.mp4").find("moov"), read("m.mp4").find("mdat"));
  succeed("ffmpeg -v error -i m.mp4 -frames:v 1 first.png");
  EXPECT_LT(glm::distance(glm::vec4(pixel_at(picture("first.png"), 32, 24)), glm::vec4(236, 180, 161, 255)),
            5.0F);
}

TEST_F(EncodedMovie, AFullDiskLeavesWhatWasThere) {
  write("m.mp4", "before");
  expect_failure("ulimit -f 1; volrender balls.nrrd --backend cpu --size 64x48 --turntable 8 -o m.mp4", 1,
                 "cannot write m.mp4");
  EXPECT_EQ(read("m.mp4"), "before");
}

}  // namespace
}  // namespace volrender::test
