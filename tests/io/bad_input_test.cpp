// Limits, refusals, and what loading costs.
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "renderer/io/file.hpp"
#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

using BadInput = FileTest;
using Loading = FileTest;

TEST_F(BadInput, OfTheWrongSizeGivesBothSizes) {
  EXPECT_THAT(error("a_5x6x7_int16.raw", std::string(400, 'x')),
              HasSubstr("need 420 bytes, but the file has 400"));
  EXPECT_THAT(error("a_5x6x7_int16.raw", std::string(840, 'x')),
              HasSubstr("need 420 bytes, but the file has 840"));
  EXPECT_THAT(error("a.nii", nifti_file(sample).substr(0, 700)),
              HasSubstr("(772 with the header), but the file has 700"));
}

TEST_F(BadInput, ThatClaimsTerabytesIsRefusedByItsSize) {
  Volume huge = sample;
  huge.dims = glm::ivec3(20'000);
  for (const std::string& file : {nrrd_header(huge), nrrd_header(huge, "encoding: gzip\nendian: big\n"),
                                  nrrd_header(huge, "encoding: text\n"), metaimage_header(huge),
                                  vtk_header(huge), npy_header("<i2", "20000, 20000, 20000")}) {
    EXPECT_THAT(error("a", file + gzipped("data")), HasSubstr("need 16000000000000 bytes"));
  }
}

TEST_F(BadInput, PastALimitNamesTheLimit) {
  EXPECT_THAT(error("a.npy", npy_header("<i2", "1073741824, 1073741824, 16")), HasSubstr("limit of 64 TiB"));
  EXPECT_THAT(error("a.npy", npy_header("<i2", "4294967298, 2, 2")), HasSubstr("must have 1 to 1073741824"));
  EXPECT_THAT(error("a.npy", npy_header("<i2", "2, 2, 2, 2, 2, 2")), HasSubstr("6 axes"));
  EXPECT_THAT(error("a.nhdr", nrrd_header(sample, "data file: s%d 0 100000 1\n")),
              HasSubstr("at most 100000 files"));
}

TEST_F(BadInput, ThatIsOneImageSaysSo) {
  for (const Writer& writer : all_writers()) {
    const Volume image = make_volume({32, 32, 1}, std::vector<std::int16_t>(1024));
    EXPECT_THAT(error(writer.file_name + "/" + writer.file_name, writer.write(image)), HasSubstr("2D image"));
  }
  EXPECT_THAT(error("a.png", png_file(noise({4, 4, 1}, VoxelType::uint8))), HasSubstr("2D image"));
}

TEST_F(BadInput, InAKnownFormIsNamedWithAWayToConvertIt) {
  EXPECT_THAT(error("a.VTI", "<VTKFile"), HasSubstr("VTK XML is not supported; save it from ParaView"));
  EXPECT_THAT(error("a.vdb", " BDV"), HasSubstr("OpenVDB is not supported; copy"));
  EXPECT_THAT(error("a.nrrd", nrrd_header(sample, "encoding: bzip2\n")), HasSubstr("teem-unu"));
  EXPECT_THAT(error("a.nrrd.gz", gzipped(nrrd_header(sample))), HasSubstr("gunzip it"));
  EXPECT_THAT(error("a.vtk", replaced(vtk_header(sample), "STRUCTURED_POINTS", "POLYDATA")),
              HasSubstr("Resample To Image"));
  EXPECT_THAT(error_of(write("store/zarr.json", "{}").parent_path()),
              HasSubstr("Zarr or N5 is not supported; convert"));
}

TEST_F(BadInput, ThatIsNoFileOrAnEmptyOneSaysSo) {
  EXPECT_THAT(error_of(folder.path()), HasSubstr("holds no DICOM images"));
  EXPECT_THAT(error_of(folder / "missing.nii"), HasSubstr("No such file"));
  EXPECT_THAT(error("empty.nii", ""), HasSubstr("the file is empty"));
  ASSERT_EQ(mkfifo((folder / "pipe.nii").c_str(), 0600), 0);
  EXPECT_THAT(error_of(folder / "pipe.nii"), HasSubstr("not a regular file"));
}

TEST_F(BadInput, WithAWrongChecksumIsRefused) {
  std::string file = gzipped(nifti_file(sample));
  file[file.size() - 6] ^= 1;
  EXPECT_THAT(error("a.nii.gz", file), HasSubstr("corrupt"));
}

TEST_F(BadInput, WithFlatAxesNeedsASpacing) {
  const std::string fields = "TransformMatrix = 1 0 0 1 0 0 0 0 1\nElementDataFile = LOCAL\n";
  EXPECT_THAT(error("a.mha", metaimage_header(sample, fields) + bytes_of(sample)),
              HasSubstr("add --spacing"));
  EXPECT_EQ(load_volume(folder / "a.mha", {.spacing = glm::dvec3(2)}).geometry.axes, glm::dmat3(2.0));
}

TEST_F(Loading, MapsUncompressedFiles) {
  const std::vector<std::string> plain{"raw.nrrd", "raw.mha",    "one.nii",  "little.npy",
                                       "map.mrc",  "binary.vtk", "plain.dcm"};
  for (const Writer& writer : all_writers()) {
    if (std::ranges::count(plain, writer.file_name) == 0) continue;
    const Volume volume = load(writer.file_name, writer.write(noise({4, 4, 4}, writer.types[0])));
    EXPECT_TRUE(is_mapped(volume, writer.file_name)) << writer.file_name;
  }
}

TEST_F(Loading, ReachesTheEndOfAFileOverFourGigabytes) {
  const fs::path path = write("a_2048x1024x1100_uint16.raw", "");
  fs::resize_file(path, 2LL * 2048 * 1024 * 1100 - 2);
  EXPECT_THAT(error_of(path), HasSubstr("need 4613734400 bytes, but the file has 4613734398"));
  std::ofstream(path, std::ios::app) << "\x01\x02";
  EXPECT_EQ(load_volume(path).field().value({2047, 1023, 1099}), 0x0201);
}

TEST_F(Loading, CanKeepDecodedVoxelsOnDisk) {
  const auto memory = io::allocate_on_disk(4096);
  memory.get()[4095] = std::byte{1};
  EXPECT_TRUE(is_mapped({.voxels = memory}, "(deleted)"));
  EXPECT_THAT([] { io::allocate_on_disk(std::size_t{1} << 60); },
              testing::ThrowsMessage<std::exception>(HasSubstr("set TMPDIR")));
}

TEST_F(Loading, ReportsRisingProgressAndCanBeCancelled) {
  const Volume large = make_volume({128, 128, 40}, std::vector<std::int16_t>(std::size_t{128} * 128 * 40));
  for (const fs::path& path :
       {write("a.nii.gz", gzipped(nifti_file(large))), write("a.tif", tiff_file(large)),
        write("a.dcm", dicom_compressed(dicom_file(dicom_image(large)), "1.2.840.10008.1.2.5"))}) {
    std::vector<double> heard;
    load_volume(path, {}, [&](double done) { heard.push_back(done); });
    ASSERT_GT(heard.size(), 2);
    EXPECT_TRUE(std::ranges::is_sorted(heard));
    EXPECT_EQ(heard.back(), 1.0);
    EXPECT_THROW(load_volume(path, {}, [](double) { throw std::logic_error("cancelled"); }),
                 std::logic_error);
  }
}

}  // namespace
}  // namespace volrender::test
