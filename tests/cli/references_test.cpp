// Scenes of real volumes against other programs' pictures of them.

#include <fmt/format.h>

#include "tests/cli/program.hpp"

namespace volrender::test {
namespace {

TEST_P(ProgramOnBackend, AgreesWithVtkAndWithNvidiasSample) {
  const auto references = outside_data("references");
  if (!references) GTEST_SKIP() << "VOLRENDER_TEST_DATA has no reference pictures";
  const auto psnr_db = [&](const std::string& scene, const std::string& reference) {
    const Outcome outcome =
        run(fmt::format(R"(volrender "{0}/../scenes/{1}.json" --backend {2} --compare "{0}/{3}.png")",
                        references->string(), scene, backend, reference));
    return std::stod(outcome.out.substr(outcome.out.find("PSNR") + 4));
  };
  for (const std::string scene : {"bone", "bone_lit", "translucent", "translucent_lit", "fog", "fog_lit"}) {
    EXPECT_GE(psnr_db(scene, "vtk_" + scene), 42.0) << scene;
  }
  EXPECT_GE(psnr_db("bucky", "bucky_nvidia"), 38.0);
}

}  // namespace
}  // namespace volrender::test
