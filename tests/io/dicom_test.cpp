#include <fmt/core.h>

#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

class DicomFolder : public FileTest {
 protected:
  using Change = std::function<void(Dicom&, int z)>;

  /// Neither the names nor the instance numbers are in the order of the slices.
  void write_series(const Volume& volume, const Change& change = {}, const std::string& series = "1",
                    const std::string& start = "IM") {
    for (int z = 0; z < volume.dims.z; ++z) {
      Dicom image = dicom_image(slice_of(volume, z), series);
      image[0x00200013] = {"IS", std::to_string(z * 37 % 101)};
      if (change) change(image, z);
      if (!image.empty()) write(start + std::to_string(z * 37 % 101), dicom_file(image));
    }
  }

  Volume read(const ReadOptions& options = {}) const { return load_volume(folder.path(), options); }
};

TEST_F(DicomFolder, IsOrderedAndSpacedByPositionAndNotByThickness) {
  Volume scan = noise({4, 3, 11});
  scan.geometry = {{10, 20, 30}, {0, 0.5, 0, 0, 0, -0.75, -1, 0, 0}};
  write_series(scan, [](Dicom& image, int) { image[0x00180050] = {"DS", "2"}; });
  for (const fs::path& input : {folder.path(), folder / "IM37"}) {
    const Volume volume = load_volume(input);
    EXPECT_TRUE(same_voxels(volume, scan));
    EXPECT_TRUE(near(volume.geometry.to_world({0, 0, 0}), {10, 20, 30}));
    EXPECT_TRUE(near(volume.geometry.to_world({2, 4, 10}), {0, 21, 27}));
    EXPECT_EQ(volume.modality, Modality::ct);
    EXPECT_THAT(volume.notes, IsEmpty());
  }
}

TEST_F(DicomFolder, InterpolatesUnevenSlicesAtTheirPlaces) {
  const std::vector<std::int16_t> depths{0, 10, 20, 60, 90};
  write_series(make_volume({1, 1, 5}, depths),
               [&](Dicom& image, int z) { image[0x00200032].second = fmt::format("0\\0\\{}", depths[z]); });
  EXPECT_EQ(bytes_of(read()), bytes_of<std::int16_t>({0, 10, 20, 30, 40, 50, 60, 70, 80, 90}));
  EXPECT_EQ(read().geometry.spacing().z, 10);
}

TEST_F(DicomFolder, ListsItsSeriesAndTakesTheLargest) {
  const Volume small = noise({5, 6, 3}, VoxelType::uint8);
  write_series(small, {}, "2", "a/IM");
  write_series(sample, {}, "10", "b/deeper/IM");
  write("README", "text");
  write("report.dcm", dicom_file({{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.88.11"}},
                                  {0x00080018, {"UI", "2.25"}},
                                  {0x0040a040, {"CS", "CONTAINER"}}}));
  fs::copy(folder / "b/deeper/IM0", folder / "a copy");
  EXPECT_TRUE(same_voxels(read(), sample));
  EXPECT_THAT(read().notes, ElementsAre(HasSubstr("number 2 was read, the largest"),
                                        "series 1: CT Scan 2 (3 of 5x6)", HasSubstr("series 2: CT Scan 10")));
  EXPECT_TRUE(same_voxels(read({.series = 1}), small));
  EXPECT_THAT(error_of(folder.path(), {.series = 3}),
              HasSubstr("no series 3, but 2 to choose from; 1: CT Scan 2"));
}

TEST_F(DicomFolder, TakesTheSeriesOfTheNamedFileWithoutItsScoutView) {
  const Volume small = noise({5, 6, 3});
  write_series(sample, {}, "1", "A");
  write_series(small, {}, "2", "B");
  write_series(
      slice_of(small, 0), [](Dicom& image, int) { image[0x00200037].second = R"(0\1\0\0\0\-1)"; }, "2",
      "scout");
  EXPECT_TRUE(same_voxels(load_volume(folder / "B0"), small));
}

TEST_F(DicomFolder, MakesRepeatedPlacesTimeFrames) {
  const Volume later = noise(sample.dims, sample.type, 2);
  write_series(
      later,
      [](Dicom& image, int) {
        image[0x00200100] = {"IS", "2"};
      },
      "1", "A");
  write_series(
      sample,
      [](Dicom& image, int) {
        image[0x00200100] = {"IS", "1"};
      },
      "1", "B");
  EXPECT_EQ(read().frames, 2);
  EXPECT_EQ(bytes_of(read()), bytes_of(sample) + bytes_of(later));
}

TEST_F(DicomFolder, RescalesEachSliceByItsOwnSlope) {
  for (const int growth : {0, 1}) {
    write_series(make_volume<std::uint16_t>({1, 1, 2}, {10, 10}), [&](Dicom& image, int z) {
      image[0x00281052] = {"DS", "-1024"};
      image[0x00281053] = {"DS", std::to_string(2 + growth * z)};
    });
    const Volume volume = read();
    EXPECT_EQ(volume.type, growth == 0 ? VoxelType::uint16 : VoxelType::float32);
    EXPECT_EQ(volume.field().value({0, 0, 0}), -1004);
    EXPECT_EQ(volume.field().value({0, 0, 1}), -1004 + 10 * growth);
  }
}

TEST_F(DicomFolder, KeepsOnlyTheStoredBits) {
  write_series(make_volume<std::int16_t>({1, 1, 2}, {0x0fff, 0x7001}), [](Dicom& image, int) {
    image[0x00280101] = dicom_short(12);
    image[0x00280102] = dicom_short(11);
  });
  EXPECT_EQ(bytes_of(read()), bytes_of<std::int16_t>({-1, 1}));
}

TEST_F(DicomFolder, FindsTheStoredBitsByTheHighBit) {
  write_series(make_volume<std::int16_t>({1, 1, 2}, {0x3ffd, 0x4007}), [](Dicom& image, int) {
    image[0x00280101] = dicom_short(12);
    image[0x00280102] = dicom_short(13);
  });
  EXPECT_THAT(read().notes, ElementsAre(HasSubstr("2 lowest bits")));
  EXPECT_EQ(bytes_of(read()), bytes_of<std::int16_t>({-1, 1}));
}

TEST_F(DicomFolder, LowersPaddingThatWouldHideTheScan) {
  for (const auto& [padding, shown] : {std::pair<std::int16_t, int>{30000, -1000}, {-2000, -2000}}) {
    write_series(make_volume<std::int16_t>({1, 1, 3}, {padding, -1000, 500}),
                 [value = padding](Dicom& image, int) { image[0x00280120] = dicom_short(value); });
    EXPECT_EQ(read().field().value({0, 0, 0}), shown);
  }
}

TEST_F(DicomFolder, ReadsOldFilesWithoutAPreamble) {
  for (int z = 0; z < 7; ++z)
    write(std::to_string(z), dicom_elements(dicom_image(slice_of(sample, z)), true));
  EXPECT_TRUE(same_voxels(read(), sample));
}

TEST_F(DicomFolder, NamesADamagedSliceAndDoesNotLeaveItOut) {
  write_series(sample);
  const std::string whole = read_file(folder / "IM37");
  for (std::size_t size = 132; size < whole.size(); size += 7) {
    write("IM37", whole.substr(0, size));
    EXPECT_THAT(error_of(folder.path()), HasSubstr("IM37: ")) << size;
  }
}

TEST_F(DicomFolder, ReadsASeriesBesideOneThatItCannotRead) {
  write_series(sample);
  write_series(
      slice_of(sample, 0), [](Dicom& image, int) { image.erase(0x7fe00010); }, "2", "map");
  EXPECT_TRUE(same_voxels(read(), sample));
  EXPECT_THAT(read().notes, ElementsAre(HasSubstr("files of other series cannot be read (1)")));
  EXPECT_THAT(error_of(folder / "map0"), HasSubstr("ends before its pixel data"));
}

TEST_F(DicomFolder, PlacesEnhancedFramesByTheirFunctionalGroups) {
  Dicom image = dicom_image(make_volume<std::uint8_t>({2, 1, 3}, {3, 3, 1, 1, 2, 2}));
  image.erase(0x00200032);
  image[0x52009229] = dicom_sequence({{{0x00289110, dicom_sequence({{{0x00280030, {"DS", "0.5\\0.25"}}}})},
                                       {0x00289145, dicom_sequence({{{0x00281053, {"DS", "10"}}}})}}});
  std::vector<Dicom> frames;
  for (const char* position : {"0\\0\\9", "0\\0\\3", "0\\0\\6"}) {
    frames.push_back({{0x00209113, dicom_sequence({{{0x00200032, {"DS", position}}}})}});
  }
  image[0x52009230] = dicom_sequence(frames);
  const Volume volume = load("a.dcm", dicom_file(image));
  EXPECT_EQ(bytes_of(volume), bytes_of<char>({1, 1, 2, 2, 3, 3}));
  EXPECT_EQ(volume.geometry.to_world({1, 1, 1}), glm::dvec3(0.25, 0.5, 6));
  EXPECT_EQ(volume.rescale.slope, 10);
}

TEST_F(DicomFolder, RefusesCompressedPixelsOfAnotherSizeThanTheHeaders) {
  const std::string file =
      dicom_file(dicom_image(make_volume({64, 32, 2}, std::vector<std::int16_t>(4096, 5))));
  for (const char* syntax : {"70", "80", "90"}) {
    const std::string compressed = dicom_compressed(file, std::string("1.2.840.10008.1.2.4.") + syntax);
    const auto columns = [](int count) { return dicom_elements({{0x00280011, dicom_short(count)}}); };
    EXPECT_THAT(
        error("a.dcm", replaced(compressed, columns(64), columns(60))),
        testing::AllOf(HasSubstr("are not the 60x32"), testing::Not(testing::ContainsRegex("a.dcm.*a.dcm"))));
  }
}

}  // namespace
}  // namespace volrender::test
