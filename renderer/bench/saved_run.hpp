#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "renderer/bench/report.hpp"

namespace volrender {

/// What a comparison needs of an earlier `--bench --json`.
struct SavedRun {
  struct Result {
    std::string variant;
    int unroll = 1;
    Timing timing;
  };

  std::filesystem::path file;
  std::string backend;
  std::string device;
  std::string scene;  ///< Empty if not recorded
  glm::ivec2 size{0};
  int frames = 0;
  std::vector<Result> results;
};

/// Throws an Error that names the file.
SavedRun read_saved_run(const std::filesystem::path& file);

}  // namespace volrender
