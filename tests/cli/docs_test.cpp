// The commands that the documentation shows, and what is installed beside the program.

#include <algorithm>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "tests/cli/program.hpp"
#include "tests/io/writers.hpp"
#include "tests/scene/phantoms.hpp"

namespace volrender::test {
namespace {

std::set<std::string> pages() {
  std::set<std::string> names;
  for (const char* folder : {".", "docs"}) {
    for (const fs::path& file : fs::directory_iterator(project_path(folder))) {
      if (file.extension() == ".md") names.insert(folder / file.filename());
    }
  }
  return names;
}

/// The lines of a page's shell blocks that run the program.
std::string commands_in(const std::string& page) {
  std::istringstream lines(page);
  std::string commands;
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_block = line == "```sh";
    if (!in_block) continue;
    if (commands.ends_with("\\\n")) commands += line + "\n";
    for (const std::string name : {"volrender ", "build/volrender ", "tools/run "}) {
      if (line.starts_with(name)) commands += "quickly " + line.substr(name.size()) + "\n";
    }
  }
  return commands;
}

/// Adds the inputs that the documentation speaks of.
class WithUsersFiles : public Program {
 protected:
  WithUsersFiles() {
    const Volume scan =
        phantom<std::int16_t>({16, 16, 12}, [](const glm::dvec3& p) { return 9 * three_balls(p) - 1000; });
    fs::create_directory_symlink(project_path("data"), folder / "data");
    fs::create_directory(folder / "ct");
    for (int z = 0; z < scan.dims.z; ++z) {
      Dicom image = dicom_image(slice_of(scan, z));
      image[0x00100010] = {"PN", "Private^Name"};
      image[0x00100020] = {"LO", "Private ID"};
      image[0x0008103e] = {"LO", "Private description"};
      write(fmt::format("ct/{}.dcm", z), dicom_file(image));
    }
    write("scan.nii.gz", gzipped(nifti_file(scan)));
    write("stack.tif", tiff_file(phantom<std::uint8_t>({16, 16, 12}, three_balls)));
    write("scene.json", R"({"volume": "balls.nrrd"})");
  }
};

class Page : public WithUsersFiles, public testing::WithParamInterface<std::string> {};

TEST_P(Page, HasCommandsThatRun) {
  const std::string commands = commands_in(read_file(project_path(GetParam())));
  for (const char* tool : {"ffmpeg", "cuobjdump"}) {
    const bool needed = commands.find(tool[0] == 'f' ? ".mp4" : "--kernel-code") != std::string::npos;
    if (needed && run(fmt::format("PATH=$PATH:/usr/local/cuda/bin command -v {}", tool)).status != 0) {
      GTEST_SKIP() << tool << " is not installed";
    }
  }
  // A later option replaces an earlier one. A timing may fail against another on a busy machine.
  succeed(R"(
    quickly() {
      local smaller=(--size 32x24 --samples 2)
      [[ $* != *--turntable* ]] || smaller+=(--turntable 3)
      [[ $* != *--keyframe* || $* == *--turntable* ]] || smaller+=(--length 3)
      [[ ! $* =~ --(bench|tune|sweep) ]] || smaller+=(--seconds 0 --frames 1)
      echo "$*" >&2
      if [[ $* != *--against* ]]; then volrender "$@" "${smaller[@]}"; return; fi
      volrender "$@" "${smaller[@]}" >timings || [[ $? == 1 && -s timings ]]
    }
  )" + commands);
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()), [](const auto& each) {
  std::string name = fs::path(each.param).stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
});

TEST_F(WithUsersFiles, NeitherAPngNorASceneHoldsPatientTags) {
  succeed("volrender ct --size 32x24 -o a.png --save-scene a.json");
  for (const char* name : {"a.png", "a.json"}) {
    EXPECT_THAT(read(name), testing::AllOf(HasSubstr("transfer"), testing::Not(HasSubstr("Private"))));
  }
}

TEST_F(Program, EveryOptionIsInTheDocs) {
  EXPECT_EQ(succeed(fmt::format(R"(for option in $(volrender --help | grep -oE '^  --[a-z-]+'); do
                                     grep -qrwe "$option" "{}" || echo "$option"; done)",
                                project_path("docs").string())),
            "");
}

TEST_F(Program, TheManualPageHasAnEntryForEveryOption) {
  if (!fs::exists(built_path("volrender.1"))) GTEST_SKIP() << "The manual page is not here";
  fs::copy(built_path("volrender.1"), folder / "page");
  EXPECT_EQ(succeed(R"(sed -nE 's/\\-/-/g; s/^\.B (-.*)/\1/p' page)"),
            succeed("volrender --help | sed -nE 's/^  (-[^ ]+( [^ ]+)?)  .*/\\1/p'"));
  EXPECT_THAT(read("page"), HasSubstr(".TP\n.B \\-\\-size WxH\n"));
}

TEST_F(Program, BashCompletesOptionsAndTheirValues) {
  const auto complete = [this](const std::string& before, const std::string& word) {
    return succeed(fmt::format(R"(source "{}"; _volrender volrender "{}" "{}"; echo "${{COMPREPLY[*]}}")",
                               project_path("data/desktop/volrender.bash").string(), word, before));
  };
  EXPECT_EQ(complete("a.nii", "--tu"), "--turntable --tune\n");
  EXPECT_EQ(complete("--mode", "mi"), "mip minip\n");
  EXPECT_EQ(complete("--preset", "ct-b"), "ct-bone\n");
  EXPECT_EQ(complete("--variant", "ba"), "baseline back-to-front\n");
  EXPECT_EQ(complete("volrender", "a"), "\n");
}

TEST_F(Program, EveryExampleShowsSomething) {
  std::istringstream names(succeed("volrender --list-examples"));
  EXPECT_THAT(names.str(), HasSubstr("head\n"));
  for (std::string name; names >> name;) {
    EXPECT_GT(share_covered(draw("--size 48x36 --samples 2 --example " + name)), 0.05) << name;
  }
}

}  // namespace
}  // namespace volrender::test
