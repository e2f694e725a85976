#include <cmath>
#include <cstring>
#include <numeric>

#include <gmock/gmock.h>

#include "renderer/volume/describe.hpp"
#include "renderer/volume/distribution.hpp"
#include "renderer/volume/hash.hpp"
#include "renderer/volume/statistics.hpp"

namespace volrender {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
Volume ramp(const glm::ivec3& dims) {
  std::vector<T> values(Field{.dims = dims}.count());
  std::iota(values.begin(), values.end(), T{0});
  return make_volume(dims, values);
}

TEST(Volume, KeepsChannelsWithinFrames) {
  Volume volume = ramp<std::int16_t>({2, 3, 24});
  volume.dims.z = 4;
  volume.channels = 2;
  volume.frames = 3;
  volume.rescale = {2.0, -1.0};
  EXPECT_EQ(volume.field(1, 2).value({1, 2, 3}), 143 * 2 - 1);
  EXPECT_EQ(volume.field(1, 0).value({0, 0, 0}), 24 * 2 - 1);
  EXPECT_EQ(statistics_of(volume).max, 143 * 2 - 1);
  EXPECT_EQ(statistics_of(volume.field()).max, 23 * 2 - 1);
}

TEST(Volume, ReachesHalfAVoxelBeyondItsCentres) {
  Volume volume = ramp<std::uint8_t>({2, 3, 2});
  volume.geometry = {{10, 0, 0}, {0, 1, 0, 1, 0, 0, 0, 0, -3}};
  EXPECT_EQ(volume.center(), glm::dvec3(11, 0.5, -1.5));
  EXPECT_EQ(volume.radius(), 3.5);
  EXPECT_EQ(volume.geometry.to_index({12, 1, -3}), glm::dvec3(1, 2, 1));
  EXPECT_EQ(volume.geometry.smallest_spacing(), 1.0);
}

TEST(VoxelType, GoesByItsNumPyAndCNames) {
  for (int i = 0; i <= static_cast<int>(VoxelType::float64); ++i) {
    const auto type = static_cast<VoxelType>(i);
    EXPECT_EQ(parse_voxel_type(name_of(type)), type);
    EXPECT_EQ(with_voxel_type(type, []<class T>(T) { return voxel_type_of<T>(); }), type);
  }
  EXPECT_EQ(parse_voxel_type("UShort"), VoxelType::uint16);
  EXPECT_EQ(parse_voxel_type("int12"), std::nullopt);
}

TEST(Statistics, LeaveOutNanAndInfinityAndCountNan) {
  const Statistics found = statistics_of(make_volume<float>({1, 2, 3}, {-1, NAN, NAN, INFINITY, 1, 0.75}));
  EXPECT_THAT((std::array{found.min, found.max, found.mean}), ElementsAre(-1, 1, 0.25));
  EXPECT_EQ(found.nan_count, 2);
  EXPECT_THAT(describe_as_text(make_volume<float>({1, 1, 2}, {NAN, NAN})), HasSubstr("none is finite"));
}

TEST(Statistics, FollowANegativeSlopeOverManyBlocks) {
  Volume volume = ramp<std::int32_t>({1000, 1000, 3});
  volume.rescale.slope = -1.0;
  const Statistics found = statistics_of(volume);
  EXPECT_THAT((std::array{found.min, found.max, found.mean}), ElementsAre(-2'999'999, 0, -1'499'999.5));
}

TEST(Distribution, IsNotDisturbedByOneWildVoxel) {
  const Volume volume = make_volume<float>({1, 2, 3}, {3, 1, 1e30F, NAN, 2, 0});
  const Distribution distribution(volume.field());
  EXPECT_EQ(distribution.percentile(50), 2);
  EXPECT_EQ(distribution.percentile(99.9), 3);
  EXPECT_EQ(distribution.percentile(100), 1e30F);
  EXPECT_THAT(distribution.histogram(2, 0, 2), ElementsAre(0.2F, 0.4F));
}

TEST(Distribution, SamplesALargeFieldEvenly) {
  const Volume volume = ramp<std::int32_t>({100, 100, 100});
  const Distribution distribution(volume.field(), 1000);
  EXPECT_EQ(distribution.values().size(), 1000);
  EXPECT_NEAR(distribution.percentile(25), 250'000, 2000);
}

TEST(Distribution, SamplesAHugeFieldFromEndToEnd) {
  std::vector<std::uint8_t> values(std::size_t{1024} * 1024 * 160);
  std::memset(&values[values.size() / 4 * 3], 9, values.size() / 4);
  const Volume volume = make_volume({1024, 1024, 160}, std::move(values));
  EXPECT_THAT(Distribution(volume.field()).histogram(2, 0, 9), ElementsAre(0.75F, 0.25F));
}

TEST(Labels, AreFlatRegionsAndNotRamps) {
  std::vector<std::uint8_t> blocks(8000);
  for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i] = i / 2000 * 7;
  EXPECT_TRUE(looks_like_labels(make_volume({20, 20, 20}, blocks)));
  EXPECT_FALSE(looks_like_labels(ramp<std::int16_t>({20, 20, 20})));
}

TEST(ContentHash, StaysTheSameInEveryReleaseAndIgnoresGeometry) {
  Volume volume = ramp<std::int32_t>({100, 100, 30});
  volume.geometry.origin.x = 5.0;
  EXPECT_EQ(content_hash(volume), "58e49458c107950f0755bd6b1ca516a4");
  EXPECT_NE(content_hash(ramp<std::int32_t>({100, 30, 100})), content_hash(volume));
  EXPECT_NE(content_hash(make_volume<char>({1, 1, 2}, {0, 1})),
            content_hash(make_volume<char>({1, 1, 2}, {0, 2})));
}

TEST(Description, SaysWhereTheGeometryCameFromOrThatItIsAGuess) {
  Volume volume = ramp<std::uint8_t>({2, 3, 4});
  EXPECT_THAT(describe_as_text(volume), HasSubstr("1 x 1 x 1, a guess"));
  EXPECT_THAT(describe_as_json(volume), HasSubstr(R"("spacing_guessed": true)"));
  volume.geometry.axes = {-2, 0, 0, 0, 0, 1, 0, 1, 0};
  volume.anatomical = true;
  volume.spacing_source = volume.orientation_source = "the sform";
  volume.notes = {"not UTF-8: \xe9"};
  EXPECT_THAT(describe_as_text(volume), HasSubstr("2 x 1 x 1, from the sform"));
  EXPECT_THAT(describe_as_text(volume), HasSubstr("RSP, from the sform"));
  EXPECT_THAT(describe_as_json(volume), HasSubstr(R"("mean": 11.5)"));
}

}  // namespace
}  // namespace volrender
