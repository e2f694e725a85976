#include "renderer/bench/proof.hpp"

#include <map>

#include <gtest/gtest.h>

#include "renderer/backend/variants.hpp"
#include "tools/unrolling/runner.hpp"

namespace volrender {
namespace {

// Copies are counted against the loop of `rolled`, so if that is unrolled, every other variant falls short.
TEST(Proof, EachVariantHasAsManyCopiesOfTheBodyAsItSays) {
  const std::vector<KernelProof> proofs = prove_kernels();
  ASSERT_EQ(proofs.size(), 4 * (all_variants().size() - 1));
  for (const KernelProof& proof : proofs) {
    if (!takes_factor(proof.variant.style) && proof.variant.style != Style::rolled) continue;
    SCOPED_TRACE(testing::Message() << label_of(proof.variant) << " of kind "
                                    << static_cast<int>(proof.kind));
    EXPECT_EQ(proof.ptx.copies, proof.variant.unroll);
    if (proof.sass) {
      EXPECT_EQ(proof.sass->copies, proof.variant.unroll);
    }
  }
}

TEST(OtherLoops, RolledFormsStayRolledAndPragmasUnroll) {
  std::map<std::string, std::string> unrolled;
  for (const Table& table : loops::run_experiments(false).report.tables) {
    for (const Row& row : table.rows) {
      const std::string label = text_of(value_at(row, "label"));
      unrolled[label] = text_of(value_at(row, "ptx_unrolled"));
      EXPECT_EQ(unrolled[label] == "no", label.find("rolled") != std::string::npos) << label;
    }
  }
  EXPECT_EQ(unrolled["16 stars: macro x2"], "x2");
  EXPECT_EQ(unrolled["float, 16 KiB: pragma x10"], "x10");
  EXPECT_EQ(unrolled["body of 4: pragma x16"], "x16");
  EXPECT_EQ(unrolled["bitonic: by hand"], "fully");
}

TEST(OtherLoops, EveryFormGivesTheCpuResult) {
  if (!loops::has_gpu()) GTEST_SKIP() << "There is no GPU";
  EXPECT_EQ(loops::run_experiments(true).wrong_forms, 0);
}

}  // namespace
}  // namespace volrender
