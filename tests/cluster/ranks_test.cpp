// The program under mpirun, against the same command in one process.
#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "tests/cli/program.hpp"
#include "tests/io/writers.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

using testing::HasSubstr;

/// More ranks than cores, as root, and through shared memory only. Open MPI does not free all that it takes.
std::string mpirun(int ranks) {
  return fmt::format(
      "LSAN_OPTIONS=detect_leaks=0 timeout 300 mpirun --allow-run-as-root --oversubscribe --bind-to none "
      "--mca pml ob1 "
      "--mca btl self,vader --mca mpi_yield_when_idle 1 -n {} ",
      ranks);
}

/// Each rank finds its number in $R. The mpirun of Open MPI 5.0.7 crashes if it is given several commands.
std::string numbered_ranks(int ranks, const std::string& arguments) {
  return fmt::format("{} sh -c 'R=$OMPI_COMM_WORLD_RANK; exec volrender {}'", mpirun(ranks), arguments);
}

class Ranks : public Program {
 protected:
  void SetUp() override {
    if (run("command -v mpirun").status != 0) GTEST_SKIP() << "there is no mpirun";
  }

  /// Returns the job's messages.
  std::string job(int ranks, const std::string& arguments) const {
    return succeed(mpirun(ranks) + "volrender " + arguments + " 2>&1");
  }

  /// The largest difference between two .npy pictures, as a share of the second's largest value.
  float difference(const std::string& name, const std::string& reference) const {
    const auto values = [this](const std::string& file) {
      const std::string bytes = read(file);
      const std::size_t start = bytes.find('\n', 10) + 1;
      std::vector<float> floats((bytes.size() - start) / sizeof(float));
      std::memcpy(floats.data(), &bytes[start], bytes.size() - start);
      return floats;
    };
    const std::vector<float> a = values(name);
    const std::vector<float> b = values(reference);
    std::array<float, 4> most{};
    std::array<float, 4> off{};
    for (std::size_t i = 0; i < b.size(); ++i) {
      most[i % 4] = std::max(most[i % 4], b[i]);
      off[i % 4] = std::max(off[i % 4], std::isfinite(a.at(i)) ? std::abs(a[i] - b[i]) : INFINITY);
    }
    const float brightest = std::max({most[0], most[1], most[2]});
    EXPECT_GT(brightest, 0.0F) << "the picture is empty";
    return std::max(std::max({off[0], off[1], off[2]}) / brightest, off[3]);
  }
};

struct Case {
  const char* name;
  const char* arguments;
  const char* shared = "the volume's slices";
};

class RanksInMode : public Ranks, public testing::WithParamInterface<Case> {};

TEST_P(RanksInMode, DrawThePictureOfOneProcess) {
  // From the side and close by, so that the rays of one picture cross the slabs in both directions.
  const std::string scene = fmt::format(
      "balls.nrrd --size 61x45 --set stop_opacity=1 --view +x --orbit 20,5 {}", GetParam().arguments);
  succeed("volrender " + scene + " -o one.npy");
  for (const int ranks : {2, 4}) {
    EXPECT_THAT(job(ranks, scene + fmt::format(" -o {}.npy", ranks)), HasSubstr(GetParam().shared));
    EXPECT_LT(difference(fmt::format("{}.npy", ranks), "one.npy"), 1.0F / 255) << ranks;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Modes, RanksInMode,
    testing::Values(Case{"unlit", "--lighting none"}, Case{"headlight", "--lighting headlight"},
                    Case{"stars", "--lighting stars"}, Case{"mip", "--mode mip"},
                    Case{"minip", "--mode minip"}, Case{"average", "--mode average"},
                    Case{"iso", "--mode iso --lighting headlight"}, Case{"nebula", "--mode nebula"},
                    Case{"multiresolution", "--mode nebula --set scattering=multiresolution"},
                    Case{"traced", "--lighting traced --set samples=2", "the picture's rows"},
                    Case{"from_below", "--lighting headlight --view -z"},
                    Case{"orthographic_from_above", "--lighting headlight --view +z --orthographic"}),
    [](const auto& each) { return each.param.name; });

TEST_P(ProgramOnBackend, RanksWriteAnAnnotatedPngWithItsSceneAndSayItOnce) {
  if (run("command -v mpirun").status != 0) GTEST_SKIP() << "there is no mpirun";
  const std::string command =
      "volrender balls.nrrd --size 160x120 --supersample 2 --scale-bar --backend " + backend;
  const std::string messages = succeed(mpirun(3) + command + " -o three.png 2>&1");
  EXPECT_THAT(messages, HasSubstr(backend == "cpu" ? "3 ranks on CPUs" : "3 ranks on GPUs"));
  EXPECT_EQ(messages.find("wrote three.png"), messages.rfind("wrote three.png"));
  succeed(command + " --compare three.png; volrender three.png --volume balls.nrrd --compare three.png");
}

TEST_F(Ranks, ShareRowsIfThereAreMoreOfThemThanSlices) {
  write("flat_8x8x2_uint8.raw", std::string(64, 'a') + std::string(64, 'z'));
  EXPECT_THAT(job(4, "flat_8x8x2_uint8.raw --size 30x3 -o four.png"), HasSubstr("the picture's rows"));
  succeed("volrender flat_8x8x2_uint8.raw --compare four.png");
}

TEST_F(Ranks, ShareTheRowsOfAProjectionOfSeveralChannels) {
  const std::string scene = "balls.nrrd --mode mip --channels 0,0 --colormap red,green";
  EXPECT_THAT(job(2, scene + " --size 30x20 -o two.png"), HasSubstr("the picture's rows"));
  succeed("volrender " + scene + " --compare two.png");
}

TEST_F(Ranks, ShareTheFramesOfAMovieThatFits) {
  const std::string movie = "balls.nrrd --size 64x48 --turntable 5 ";
  succeed("volrender " + movie + "-o one.png");
  EXPECT_THAT(job(4, movie + "-o four.png"), HasSubstr("the movie's pictures"));
  for (int i = 0; i < 5; ++i) {
    EXPECT_TRUE(read(fmt::format("four_{:04}.png", i)) == read(fmt::format("one_{:04}.png", i))) << i;
  }
  EXPECT_THAT(succeed("rm four_0003.png; " + mpirun(2) + "volrender " + movie + "--resume -o four.png 2>&1"),
              HasSubstr("(4 were there already)"));
  if (run("command -v ffmpeg").status != 0) GTEST_SKIP() << "there is no ffmpeg";
  job(2, movie + "-o two.mp4");
  succeed("volrender " + movie + "-o one.mp4; cmp one.mp4 two.mp4");
}

TEST_F(Ranks, SplitTheVolumeOfAMovieThatDoesNotFit) {
  write_nrrd("large.nrrd", phantom({96, 96, 96}, three_balls));
  const std::string movie =
      "large.nrrd --size 40x30 --turntable 3 --lighting headlight --set stop_opacity=1 ";
  succeed("volrender " + movie + "-o one.npy");
  EXPECT_THAT(job(2, movie + "--memory-limit 3M -o two.npy"), HasSubstr("the volume's slices"));
  for (int i = 0; i < 3; ++i) {
    EXPECT_LT(difference(fmt::format("two_{:04}.npy", i), fmt::format("one_{:04}.npy", i)), 1.0F / 255);
  }
}

TEST_F(Ranks, OfOneMachineDecodeAFileOnceIfThereIsRoomToShareIt) {
  write("a.fits",
        fits_file(phantom({24, 20, 16}, three_balls), {{"CDELT1", "1"}, {"CDELT2", "2"}, {"CDELT3", "3"}}));
  const std::string command = " volrender a.fits --size 40x30 --set stop_opacity=1 --lighting headlight -o ";
  succeed(command + "one.npy");
  for (const auto& [temporary, readers] : {std::pair{".", "1\n"}, {"missing", "3\n"}}) {
    // Only a rank that reads the file loads the format's module.
    EXPECT_EQ(succeed(fmt::format("{} env TMPDIR={} LD_DEBUG=files LD_DEBUG_OUTPUT=log {} three.npy\n"
                                  "grep -l volrender-fits.so log.* | wc -l; rm log.*",
                                  mpirun(3), temporary, command)),
              readers);
    EXPECT_LT(difference("three.npy", "one.npy"), 1.0F / 255);
  }
  const Outcome unlike = run("cp a.fits 0.fits; " + numbered_ranks(2, "$R.fits -o a.png"));
  EXPECT_THAT(unlike.err, HasSubstr("rank 1: 1.fits: No such file"));
}

TEST_F(Ranks, EndWithTheMessageOfOneThatFails) {
  const Outcome outcome =
      run("cp balls.nrrd 0.nrrd; cp balls.nrrd 1.nrrd; " + numbered_ranks(3, "$R.nrrd -o a.png"));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("volrender: rank 2: 2.nrrd: No such file"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(Ranks, WithUnlikeWorkAreRefusedUnlessToldToWorkAlone) {
  const std::string jobs = numbered_ranks(2, "slab.json -o $R.png");
  EXPECT_THAT(run(jobs).err, HasSubstr("rank 1: its volume, scene or output is not that of rank 0"));
  succeed("VOLRENDER_MPI=0 " + jobs + "; cmp 0.png 1.png");
  EXPECT_THAT(run(mpirun(2) + "volrender slab.json --bench").err,
              HasSubstr("can only write a picture or movie"));
}

}  // namespace
}  // namespace volrender::test
