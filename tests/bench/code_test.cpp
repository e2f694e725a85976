#include <gtest/gtest.h>

#include "renderer/bench/loops.hpp"

namespace volrender {
namespace {

/// An outer loop with a volume fetch, around a main loop of two table fetches and a remainder loop of one.
std::string nested_ptx(const std::string& name) {
  return "\x7f"
         "ELF .visible .entry " +
         name + "(\n.param .u64 " + name +
         "_param_0\n)\n{\n.reg .pred %p<4>;\n"
         "ld.param.u64 %rd1, [" +
         name + R"(_param_0];
$L__BB0_1:
tex.3d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6, %f7, %f7}];
$L__BB0_2:
.pragma "nounroll";
tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}]; // tex.2d in a comment
tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];
@%p1 bra $L__BB0_2;
$L__BB0_3:
tex.2d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6}];
@%p2 bra $L__BB0_3;
@%p3 bra $L__BB0_1;
tex.3d.v4.f32.f32 {%f1, %f2, %f3, %f4}, [%rd1, {%f5, %f6, %f7, %f7}];
ret;
}
)";
}

/// The compiler has moved a part of the loop behind the exit.
std::string sass_for(const std::string& name, const std::string& moved) {
  return "  Function : " + name + R"(
  /*0000*/  MOV R1, c[0x0][0x28] ;  /* 0x00000a0000017a02 */
                                    /* 0x000fe40000000f00 */
  /*0010*/  TEX.LL RZ, R4, R4, R0, UR4, 0x0, 3D, 0x1 ;
  /*0020*/  @P0 BRA 0x50 ;
  /*0030*/  @P1 BRA 0x10 ;
  /*0040*/  EXIT ;
  /*0050*/  )" +
         moved + R"( ;
  /*0060*/  BRA 0x30 ;
  /*0070*/  NOP ;
)";
}

TEST(Ptx, LoopsAreCountedApartFromTheirInnerLoops) {
  const Listings listings =
      parse_ptx(nested_ptx("one") + nested_ptx("two"), [](auto& name) { return name == "one"; });
  ASSERT_EQ(listings.size(), 1);
  const Listing& listing = listings.at("one");
  EXPECT_EQ(listing.size(), 10);
  EXPECT_EQ(find_loops(listing).size(), 3);
  EXPECT_EQ(most_per_trip(listing, Operation::table_fetch), 2);
  EXPECT_EQ(most_per_trip(listing, Operation::volume_fetch), 1);
  EXPECT_EQ(most_per_trip(listing, Operation::barrier), 0);
}

TEST(Ptx, KernelsThatDifferOnlyInNameAreEqual) {
  const Listings listings = parse_ptx(nested_ptx("one") + nested_ptx("other"), [](auto&) { return true; });
  EXPECT_EQ(listings.at("one"), listings.at("other"));
}

TEST(Sass, ALoopIncludesItsMovedParts) {
  const Listings listings =
      parse_sass(sass_for("one", "TEX.LL RZ, R5, R4, R0, UR4, 0x0, 3D, 0x1") + sass_for("unwanted", "NOP") +
                     sass_for("two", "FFMA R1, R1, R1, R1"),
                 [](auto& name) { return name != "unwanted"; });
  ASSERT_EQ(listings.size(), 2);
  EXPECT_EQ(most_per_trip(listings.at("one"), Operation::volume_fetch), 2);
  EXPECT_EQ(most_per_trip(listings.at("two"), Operation::volume_fetch), 1);
}

TEST(Sass, TheCardChoosesTheCode) {
  const char* listed =
      "ELF file 1: a.1.sm_80.cubin\nELF file 2: a.2.sm_90a.cubin\nELF file 3: a.3.sm_89.cubin\n";
  EXPECT_EQ(choose_code(listed, 86), "sm_80");
  EXPECT_EQ(choose_code(listed, 89), "sm_89");
  EXPECT_EQ(choose_code(listed, std::nullopt), "sm_90a");
  EXPECT_EQ(choose_code(listed, 120), "");
}

}  // namespace
}  // namespace volrender
