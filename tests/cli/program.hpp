#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <glm/vec4.hpp>
#include <nlohmann/json.hpp>

#include "renderer/output/picture.hpp"
#include "renderer/volume/volume.hpp"
#include "tests/support/files.hpp"

namespace volrender::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// Runs the real program as a user with no display would, in a new folder. That holds balls.nrrd, which is
/// three soft balls in 24x20x16 voxels, and slab.json, a white slab of alpha 0.632 that fills its 8x6
/// picture.
class Program : public testing::Test {
 protected:
  Program();

  /// `script` is for Bash, and finds volrender on its PATH.
  Outcome run(const std::string& script) const;
  /// Expects status 0, and returns what was printed on standard output.
  std::string succeed(const std::string& script) const;
  /// Expects the status, nothing on standard output, and a last line that holds `words`.
  void expect_failure(const std::string& script, int status, const std::string& words) const;

  /// Draws on `backend`, and returns the picture.
  Picture draw(const std::string& arguments) const;
  /// The same in linear pixels, through a .npy file.
  std::vector<glm::vec4> draw_linear(const std::string& arguments) const;
  /// The complete scene that the arguments make.
  nlohmann::json scene_of(const std::string& arguments) const;

  void write(const std::string& name, const std::string& bytes) const { write_file(folder / name, bytes); }
  std::string read(const std::string& name) const { return read_file(folder / name); }
  /// `more_header` is whole lines.
  void write_nrrd(const std::string& name, const Volume& volume, const std::string& more_header = "") const;
  Picture picture(const std::string& name) const;
  /// In order, hidden ones included.
  std::vector<std::string> files() const;

  TemporaryFolder folder;
  std::string backend = "cpu";

 private:
  TemporaryFolder home_;
};

/// The same on the CPU and, where there is one, on a GPU.
class ProgramOnBackend : public Program, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override;
};

glm::ivec4 pixel_at(const Picture& picture, int x, int y);

/// The share of the pixels that differ clearly from the top left one.
double share_covered(const Picture& picture);

}  // namespace volrender::test
