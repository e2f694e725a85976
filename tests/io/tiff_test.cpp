// TIFF stacks and folders of slices.
#include <fstream>

#include <fmt/core.h>

#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

using Tiff = FileTest;
using SliceFolder = FileTest;

/// Each page of 5x5 holds its number.
Volume numbered_pages(int count, int first = 0) {
  std::vector<std::uint8_t> values;
  for (int page = 0; page < count; ++page) values.insert(values.end(), 25, first + page);
  return make_volume({5, 5, count}, values);
}

/// For 2 channels, 3 slices and 4 frames.
void expect_pages(const Volume& volume, int per_channel, int per_slice, int per_frame) {
  ASSERT_THAT((std::array{volume.channels, volume.dims.z, volume.frames}), ElementsAre(2, 3, 4));
  for (int i = 0; i < 24; ++i) {
    const int c = i % 2;
    const int z = i / 2 % 3;
    const int t = i / 6;
    EXPECT_EQ(volume.field(c, t).value({4, 4, z}), c * per_channel + z * per_slice + t * per_frame);
  }
}

std::string ome_xml(const std::string& order, const std::string& inside) {
  return R"(<?xml version="1.0"?><OME UUID="self"><Image><Pixels SizeC="2" SizeZ="3" SizeT="4" PhysicalSizeX="0.5" )"
         R"(PhysicalSizeY="0.5" PhysicalSizeZ="2000" PhysicalSizeZUnit="nm" DimensionOrder=")" +
         order + "\">" + inside + "</Pixels></Image></OME>";
}

TEST_F(Tiff, PutsEachPageOfAnImageJHyperstackInItsPlace) {
  const Volume volume = load(
      "a.tif",
      tiff_file(numbered_pages(24),
                {.mode = "wb",
                 .description =
                     "ImageJ=1.54\nimages=24\nchannels=2\nslices=3\nframes=4\nunit=\\u00B5m\nspacing=3\n",
                 .resolution = 4}));
  expect_pages(volume, 1, 2, 6);
  EXPECT_EQ(volume.geometry.spacing(), glm::dvec3(0.25, 0.25, 3));
  EXPECT_EQ(volume.unit, "um");
}

TEST_F(Tiff, FollowsTheOmeDimensionOrder) {
  const Volume volume = load(
      "a.ome.tif", tiff_file(numbered_pages(24),
                             {.description = ome_xml(
                                  "XYZTC", R"(<Channel Name="DAPI"/><Channel Name="GFP"/><TiffData/>)")}));
  expect_pages(volume, 12, 1, 3);
  EXPECT_TRUE(near(volume.geometry.spacing(), {0.5, 0.5, 2}));
  EXPECT_THAT(volume.channel_names, ElementsAre("DAPI", "GFP"));
}

TEST_F(Tiff, TakesManyOmeChannelsWithoutDepthForSlices) {
  const std::string xml =
      R"(<OME><Image><Pixels DimensionOrder="XYCZT" SizeC="7" SizeZ="1" SizeT="1"/></Image></OME>)";
  EXPECT_TRUE(same_voxels(load("a.ome.tif", tiff_file(sample, {.description = xml})), sample));
}

TEST_F(Tiff, GathersAnOmeSetFromItsFiles) {
  const std::string xml = ome_xml(
      "XYZTC",
      R"(<TiffData FirstC="1" PlaneCount="12"><UUID FileName="b.ome.tif">other</UUID></TiffData>)"
      R"(<TiffData FirstC="0" PlaneCount="12"><UUID FileName="renamed.ome.tif">self</UUID></TiffData>)");
  EXPECT_THAT(error("a.ome.tif", tiff_file(numbered_pages(12), {.description = xml})),
              HasSubstr("b.ome.tif: No such file"));
  write("b.ome.tif", tiff_file(numbered_pages(12, 12)));
  expect_pages(load_volume(folder / "a.ome.tif"), 12, 1, 3);
}

TEST_F(Tiff, FollowsTheShapeThatTifffileRecords) {
  const auto described = [&](const char* json) {
    return load("a.tif", tiff_file(numbered_pages(24), {.description = json}));
  };
  expect_pages(described(R"({"shape": [3, 4, 2, 5, 5], "axes": "ZTCYX"})"), 1, 8, 2);
  expect_pages(described(R"({"shape": [4, 2, 3, 5, 5]})"), 3, 1, 6);
}

TEST_F(Tiff, RefusesAStackWithFewerPagesThanItsDescription) {
  for (const std::string& description : {std::string("ImageJ=1\nimages=24\n"), ome_xml("XYZCT", ""),
                                         std::string(R"({"shape": [24, 5, 5]})")}) {
    EXPECT_THAT(error("a.tif", tiff_file(numbered_pages(23), {.description = description})),
                HasSubstr("promises 24 images"));
  }
}

TEST_F(Tiff, MapsAnImageJStackOfOverFourGigabytes) {
  // As ImageJ writes it: one directory, and then all of the images.
  const std::string description = "ImageJ=1.54f\nimages=1100\nslices=1100\n";
  std::string file = "II*" + bytes_of<char>({0, 8, 0, 0, 0, 8, 0});
  for (const auto& [tag, value] : std::map<int, int>{{256, 2048},
                                                     {257, 2048},
                                                     {258, 8},
                                                     {262, 1},
                                                     {270, 200},
                                                     {273, 256},
                                                     {278, 2048},
                                                     {279, 2048 * 2048}}) {
    file += bytes_of<int>(
        {tag | (tag == 270 ? 2 : 4) << 16, tag == 270 ? static_cast<int>(description.size() + 1) : 1, value});
  }
  file.resize(200);
  const fs::path path = write("a.tif", file + description);
  fs::resize_file(path, 256 + 2048LL * 2048 * 1100 - 1);
  std::ofstream(path, std::ios::app) << '\x07';
  const Volume volume = load_volume(path);
  EXPECT_TRUE(is_mapped(volume, path));
  EXPECT_EQ(volume.field().value({2047, 2047, 1099}), 7);
}

TEST_F(Tiff, RefusesPagesOfSeveralSlices) {
  const std::string file = tiff_file(noise({5, 5, 2}, VoxelType::uint8));
  const auto entry = [](int tag, int value) { return bytes_of<int>({tag | 3 << 16, 1, value}); };
  constexpr int sample_format = 339;
  constexpr int image_depth = 32997;
  EXPECT_THAT(error("a.tif", replaced(file, entry(sample_format, 1), entry(image_depth, 2))),
              HasSubstr("pages of several slices"));
}

TEST_F(Tiff, TurnsColourSamplesIntoChannels) {
  const std::string pages = "rgbRGBsicSIC";
  const std::vector<std::uint8_t> values(pages.begin(), pages.end());
  const Volume mixed = load("a.tif", tiff_file(make_volume({6, 1, 2}, values), {.samples = 3}));
  EXPECT_EQ(bytes_of(mixed), "rRsSgGiIbBcC");
  EXPECT_THAT(mixed.channel_names, ElementsAre("red", "green", "blue"));
  EXPECT_EQ(
      bytes_of(load("b.tif", tiff_file(make_volume({2, 3, 2}, values), {.samples = 3, .separate = true}))),
      "rgsibRcSGBIC");
}

TEST_F(Tiff, UnpacksSamplesOfOneAndTwelveBits) {
  const Volume packed = make_volume<std::uint8_t>({3, 1, 2}, {0xa0, 0x01, 0x23, 0xff, 0xf0, 0x00});
  EXPECT_EQ(bytes_of(load("a.tif", tiff_file(packed, {.bits = 12}))),
            bytes_of<std::uint16_t>({0xa00, 0x123, 0xfff, 0}));
  EXPECT_EQ(bytes_of(load("a.tif", tiff_file(packed, {.bits = 1}))).substr(0, 4),
            bytes_of<char>({1, 0, 1, 0}));
}

TEST_F(SliceFolder, IsReadInNumericOrderAmongOtherFiles) {
  const Volume stack = noise({5, 4, 12}, VoxelType::uint16);
  for (int z = 0; z < 12; ++z) {
    write(fmt::format("png/s{}.png", z + 1), png_file(slice_of(stack, z)));
    write(fmt::format("tiff/s{}.{}", z + 1, z % 2 == 0 ? "TIF" : "tiff"), tiff_file(slice_of(stack, z)));
  }
  for (const fs::path name : {"png", "tiff"}) {
    for (const char* other : {"notes.txt", "._s1.png", "overview.png"}) write(name / other, "text");
    const Volume volume = load_volume(folder / name);
    EXPECT_TRUE(same_voxels(volume, stack));
    EXPECT_THAT(volume.notes, ElementsAre(HasSubstr("images with other names were left out")));
  }
}

TEST_F(SliceFolder, ReadsPngsHoweverTheirPixelsAreCutIntoChunks) {
  const Volume stack = noise({300, 250, 2}, VoxelType::uint16);  // Over two deflate blocks of 64 KiB
  for (const std::size_t chunk_bytes : {7, 8192, 1 << 20}) {
    for (int z = 0; z < 2; ++z) {
      write(fmt::format("{}.png", z), grey_png_file(slice_of(stack, z), chunk_bytes, /*interlaced=*/z == 1));
    }
    EXPECT_TRUE(same_voxels(load_volume(folder.path()), stack)) << chunk_bytes;
  }
}

TEST_F(SliceFolder, NoticesAnyChangedByteOfAPng) {
  const std::string slice = grey_png_file(noise({4, 4, 1}, VoxelType::uint16), 16, false);
  write("1.png", slice);
  for (std::size_t i = 0; i < slice.size(); ++i) {
    std::string damaged = slice;
    damaged[i] ^= 4;
    write("2.png", damaged);
    EXPECT_THAT(error_of(folder.path()), HasSubstr("2.png: the PNG is cut short or corrupt")) << i;
  }
}

TEST_F(SliceFolder, PassesOverPicturesOfItself) {
  for (int z = 0; z < 3; ++z) write(fmt::format("s-{}.png", z), png_file(numbered_pages(1)));
  write("s-3.png", png_file(numbered_pages(1)).substr(0, 33) + "....tEXtvolrender scene");
  EXPECT_EQ(load_volume(folder.path()).dims.z, 3);
}

TEST_F(SliceFolder, TakesChannelsAndTimeFromTheNames) {
  for (int page = 0; page < 24; ++page) {
    write(fmt::format("run7_t{}_z{}_ch{:02}.tif", page / 6, page / 2 % 3, page % 2),
          tiff_file(numbered_pages(1, page)));
  }
  expect_pages(load_volume(folder.path()), 1, 2, 6);
  fs::remove(folder / "run7_t1_z1_ch01.tif");
  EXPECT_THAT(error_of(folder.path()), HasSubstr("call for 24 files, but there are 23"));
}

TEST_F(SliceFolder, ReadsGreySavedAsColourAsOneChannel) {
  write("1.png", png_file(make_volume<std::uint8_t>({6, 1, 1}, {1, 1, 1, 2, 2, 2}), true));
  write("2.png", png_file(make_volume<std::uint8_t>({6, 1, 1}, {3, 3, 3, 4, 4, 4}), true));
  EXPECT_EQ(bytes_of(load_volume(folder.path())), bytes_of<char>({1, 2, 3, 4}));
  write("2.png", png_file(make_volume<std::uint8_t>({6, 1, 1}, {3, 3, 3, 4, 4, 5}), true));
  EXPECT_EQ(bytes_of(load_volume(folder.path())), bytes_of<char>({1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 5}));
}

TEST_F(SliceFolder, NamesAMissingDamagedOrOddSlice) {
  const std::string slice = png_file(noise({9, 9, 1}, VoxelType::uint8));
  for (const char* name : {"s1.png", "s2.png", "s4.png"}) write(name, slice);
  EXPECT_THAT(load_volume(folder.path()).notes, ElementsAre(HasSubstr("go from 2 to 4")));
  write("s3.png", slice.substr(0, slice.size() - 30));
  EXPECT_THAT(error_of(folder.path()), HasSubstr("s3.png: the PNG is cut short"));
  write("s3.png", png_file(numbered_pages(1)));
  EXPECT_THAT(error_of(folder.path()),
              HasSubstr("s3.png: an image is 5x5 uint8, but the first of the stack is 9x9"));
}

}  // namespace
}  // namespace volrender::test
