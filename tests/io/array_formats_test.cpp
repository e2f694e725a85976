// NIfTI, MRC, NumPy and FITS.
#include <algorithm>
#include <cmath>

#include "renderer/volume/statistics.hpp"
#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

using Nifti = FileTest;
using Mrc = FileTest;
using Numpy = FileTest;
using Fits = FileTest;

TEST_F(Nifti, PrefersTheSformThenTheQformThenPixdim) {
  Volume placed = sample;
  placed.geometry = {{10, 20, 30}, {2, 0, 0, 0, 3, 0, 0, 0, 4}};
  std::string file = nifti_file(placed);
  put<short>(file, 252, {1});
  put<float>(file, 76, {-1});
  put<float>(file, 256, {0, 0, 1, 1, 2, 3});  // Half a turn about z, and an offset
  EXPECT_TRUE(near(load("a.nii", file).geometry.to_world({1, 1, 1}), {-12, -23, 34}));
  put<short>(file, 254, {0});
  EXPECT_TRUE(near(load("a.nii", file).geometry.to_world({1, 1, 1}), {1, 1, -1}));
  put<short>(file, 252, {0});
  const Volume plain = load("a.nii", file);
  EXPECT_TRUE(near(plain.geometry.to_world({1, 1, 1}), {2, 3, 4}));
  EXPECT_FALSE(plain.anatomical);
}

TEST_F(Nifti, RescalesUnlessTheSlopeIsUnset) {
  std::string file = nifti_file(sample);
  for (const float slope : {2.0F, 0.0F, NAN}) {
    put<float>(file, 112, {slope, -5});
    EXPECT_EQ(load("a.nii", file).rescale.apply(10), slope == 2.0F ? 15 : 10);
  }
}

TEST_F(Nifti, HasTimeBeforeChannels) {
  std::string file = nifti_file(noise({1, 1, 2}, VoxelType::uint8)).substr(0, 352) + "aabbccAABBCC";
  put<short>(file, 40, {5, 1, 1, 2, 3, 2});
  const Volume volume = load("a.nii", file);
  EXPECT_EQ(volume.frames, 3);
  EXPECT_EQ(bytes_of(volume), "aaAAbbBBccCC");
}

TEST_F(Nifti, ReadsTheFileThatWasNamedAndNotItsNamesake) {
  write("x.nii", nifti_file(noise(sample.dims, sample.type, 2)));
  EXPECT_TRUE(same_voxels(load("x.nii.gz", gzipped(nifti_file(sample))), sample));
}

TEST_F(Nifti, OpensEitherFileOfAPair) {
  std::string header = nifti_file(sample).substr(0, 348);
  put<float>(header, 108, {0});
  write("a.img", bytes_of(sample));
  EXPECT_TRUE(same_voxels(load("a.hdr", replaced(header, "n+1", "ni1")), sample));
  put<int>(header, 344, {0});
  write("a.hdr", header);
  EXPECT_TRUE(same_voxels(load_volume(folder / "a.img"), sample));
  EXPECT_EQ(load_volume(folder / "a.img").format, "ANALYZE 7.5");
}

TEST_F(Nifti, OpensEitherFileOfAGzippedPairAndNotItsNamesake) {
  std::string header = replaced(nifti_file(sample).substr(0, 348), "n+1", "ni1");
  put<float>(header, 108, {0});
  write("a.hdr.gz", gzipped(header));
  EXPECT_TRUE(same_voxels(load("a.img.gz", gzipped(bytes_of(sample))), sample));
  write("a.hdr", header);
  write("a.img", bytes_of(noise(sample.dims, sample.type, 2)));
  EXPECT_TRUE(same_voxels(load_volume(folder / "a.hdr.gz"), sample));
  fs::remove(folder / "a.hdr.gz");
  EXPECT_TRUE(same_voxels(load_volume(folder / "a.img.gz"), sample));
}

TEST_F(Mrc, FollowsTheAxisOrderAndTheStartOrOrigin) {
  std::string file = mrc_file(sample);
  put<int>(file, 16, {1, 2, 3});
  put<int>(file, 64, {3, 1, 2});
  const Volume volume = load("a.ccp4", file);
  EXPECT_EQ(volume.geometry.axes, glm::dmat3(0, 0, 3, 1, 0, 0, 0, 2, 0));
  EXPECT_EQ(volume.geometry.origin, glm::dvec3(2, 6, 3));
  put<float>(file, 196, {7, 8, 9});
  EXPECT_EQ(load("a.mrc", file).geometry.origin, glm::dvec3(7, 8, 9));
}

TEST_F(Mrc, ReadsBigEndianFilesWithAnExtendedHeader) {
  std::string header = mrc_file(sample).substr(0, 1024);
  put<int>(header, 92, {6});
  for (std::size_t i = 0; i < 208; i += 4) std::reverse(&header[i], &header[i + 4]);
  EXPECT_TRUE(same_voxels(load("a.map", header + "extras" + bytes_of(sample, true)), sample));
}

TEST_F(Mrc, TakesImodBytesAsUnsigned) {
  std::string file = mrc_file(noise({2, 2, 2}, VoxelType::int8));
  EXPECT_EQ(load("a.rec", file.replace(152, 4, "IMOD")).type, VoxelType::uint8);
}

TEST_F(Numpy, GivesFortranOrderTheSameVoxels) {
  const Volume volume = load("a.npy", npy_header("|u1", "2, 2, 3", true) + "agdjbhekcifl");
  EXPECT_EQ(volume.dims, glm::ivec3(3, 2, 2));
  EXPECT_EQ(bytes_of(volume), "abcdefghijkl");
}

TEST_F(Numpy, TakesAShortAxisForChannelsAndALongOneForTime) {
  const auto shape = [&](const std::string& tuple) {
    const Volume v = load("a.npy", npy_header("|b1", tuple) + std::string(4000, '\0'));
    return std::vector{v.dims.x, v.dims.y, v.dims.z, v.channels, v.frames};
  };
  EXPECT_THAT(shape("7, 6, 5, 3"), ElementsAre(5, 6, 7, 3, 1));
  EXPECT_THAT(shape("2, 7, 6, 5"), ElementsAre(5, 6, 7, 2, 1));
  EXPECT_THAT(shape("8, 7, 6, 5"), ElementsAre(5, 6, 7, 1, 8));
  EXPECT_THAT(shape("8, 2, 7, 6, 5"), ElementsAre(5, 6, 7, 2, 8));
  EXPECT_THAT(shape("1, 7, 6, 5, 1"), ElementsAre(5, 6, 7, 1, 1));
}

TEST_F(Numpy, WidensHalfFloatsAndNamesOtherTypes) {
  EXPECT_EQ(bytes_of(load("a.npy", npy_header("<f2", "2, 1, 1") + bytes_of<std::uint16_t>({0x3c00, 0xc100}))),
            bytes_of<float>({1.0F, -2.5F}));
  EXPECT_THAT(error("a.npy", npy_header("<c8", "2, 1, 1")), HasSubstr("'c8', is not a plain real number"));
}

TEST_F(Fits, FindsTheCubeInAnExtension) {
  const std::string primary =
      fits_header({{"SIMPLE", "T"}, {"BITPIX", "8"}, {"NAXIS", "0"}, {"EXTEND", "T"}});
  const std::string cube = fits_header({{"XTENSION", "'IMAGE   '"},
                                        {"BITPIX", "16"},
                                        {"NAXIS", "4"},
                                        {"NAXIS1", "5"},
                                        {"NAXIS2", "6"},
                                        {"NAXIS3", "1"},
                                        {"NAXIS4", "7"},
                                        {"PCOUNT", "0"},
                                        {"GCOUNT", "1"}});
  EXPECT_TRUE(same_voxels(load("a.fits", primary + cube + bytes_of(sample, true)), sample));
}

TEST_F(Fits, ScalesValuesAndClearsBlankOnes) {
  const Volume stored = make_volume<std::int16_t>({1, 1, 3}, {1, -99, 3});
  const Statistics found =
      statistics_of(load("a.fits", fits_file(stored, {{"BSCALE", "2"}, {"BZERO", "10"}, {"BLANK", "-99"}})));
  EXPECT_EQ(found.min, 12);
  EXPECT_EQ(found.max, 16);
  EXPECT_EQ(found.nan_count, 1);
}

TEST_F(Fits, TakesItsSpacingFromAnyFormOfTheWorldMatrix) {
  for (const Cards& cards :
       {Cards{{"CDELT1", "-5"}, {"CDELT2", "10"}, {"CDELT3", "2"}},
        {{"CDELT1", "1"},
         {"CDELT2", "1"},
         {"CDELT3", "4"},
         {"PC1_1", "-5"},
         {"PC2_2", "10"},
         {"PC3_3", "0.5"}},
        {{"CDELT1", "1"}, {"CD1_1", "3"}, {"CD2_1", "4"}, {"CD1_2", "-8"}, {"CD2_2", "6"}, {"CD3_3", "2"}}}) {
    EXPECT_TRUE(near(load("a.fits", fits_file(sample, cards)).geometry.spacing(), {5, 10, 2}));
  }
}

TEST_F(Fits, GivesASpectralCubeSpacingOne) {
  const Volume volume = load("a.fits", fits_file(sample, {{"CTYPE1", "'RA---SIN'"},
                                                          {"CDELT1", "-1E-4"},
                                                          {"CDELT2", "1E-4"},
                                                          {"CTYPE3", "'FREQ'"},
                                                          {"CDELT3", "1E6"}}));
  EXPECT_EQ(volume.geometry.axes, glm::dmat3(1.0));
  EXPECT_THAT(volume.notes, ElementsAre(HasSubstr("unlike units")));
}

}  // namespace
}  // namespace volrender::test
