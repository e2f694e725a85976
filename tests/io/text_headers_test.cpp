// NRRD, MetaImage, VTK and raw files.
#include <clocale>

#include "tests/io/writers.hpp"

namespace volrender::test {
namespace {

using Nrrd = FileTest;
using MetaImage = FileTest;
using Vtk = FileTest;
using Raw = FileTest;
using TextHeaders = FileTest;

const std::string little = "encoding: raw\nendian: little\n";

TEST_F(Nrrd, BringsItsSpaceToLps) {
  const Volume volume =
      load("a.nrrd",
           nrrd_header(
               sample,
               little + "space: right-anterior-superior\n"
                        "space directions: (0,2,0) (1,0,0) (0,0,-3)\nspace origin: (1,2,3)\nmodality:=CT\n") +
               bytes_of(sample));
  EXPECT_EQ(volume.geometry.axes, glm::dmat3(0, -2, 0, -1, 0, 0, 0, 0, -3));
  EXPECT_EQ(volume.geometry.origin, glm::dvec3(-1, -2, 3));
  EXPECT_TRUE(volume.anatomical);
  EXPECT_EQ(volume.modality, Modality::ct);
}

TEST_F(Nrrd, TellsChannelsAndTimeFromSpace) {
  const Volume volume = load("a.nrrd",
                             "NRRD0004\ntype: uint8\ndimension: 5\nsizes: 2 1 1 2 2\nencoding: ascii\n"
                             "kinds: vector domain domain domain time\n\n0 1 2 3 4 5 6 7");
  EXPECT_EQ(volume.channels, 2);
  EXPECT_EQ(volume.frames, 2);
  EXPECT_EQ(bytes_of(volume), bytes_of<char>({0, 2, 1, 3, 4, 6, 5, 7}));
}

TEST_F(Nrrd, ConvertsUnitsAndGivesUnlikeOnesSpacingOne) {
  const auto with_units = [&](const std::string& units) {
    return load("a.nrrd",
                nrrd_header(sample, little + "spacings: 2 2 500\nunits: " + units + "\n") + bytes_of(sample));
  };
  EXPECT_TRUE(near(with_units(R"("microns" "um" "nm")").geometry.spacing(), {2, 2, 0.5}));
  EXPECT_TRUE(near(with_units(R"("mm" "mm" "Hz")").geometry.spacing(), {1, 1, 1}));
}

TEST_F(Nrrd, ReadsNumberedAndListedDataFiles) {
  std::string list = "data file: LIST\n";
  for (int z = 0; z < 7; ++z)
    list += write("s0" + std::to_string(z), bytes_of(slice_of(sample, z))).filename().string() + "\n";
  for (const std::string& files :
       {list, std::string("data file: s%02d 0 6\n"), std::string("data file: s%02d 0 6 1\n")}) {
    EXPECT_TRUE(same_voxels(load("a.nhdr", nrrd_header(sample, little + files)), sample));
  }
  fs::remove(folder / "s03");
  EXPECT_THAT(error_of(folder / "a.nhdr"), HasSubstr("s03: No such file"));
}

TEST_F(Nrrd, NotesBytesThatTheHeaderDoesNotAccountFor) {
  EXPECT_THAT(load("a.nrrd", nrrd_header(sample) + bytes_of(sample) + bytes_of(sample)).notes,
              ElementsAre(HasSubstr("420 bytes after the last voxel")));
}

TEST_F(Nrrd, TakesFieldNamesWithoutTheirSpaces) {
  const std::string fields = little + "axismins: 0 0 0\naxismaxs: 10 18 28\nbyteskip: 1\n";
  const Volume volume = load("a.nrrd", nrrd_header(sample, fields) + "x" + bytes_of(sample));
  EXPECT_TRUE(same_voxels(volume, sample));
  EXPECT_EQ(volume.geometry.spacing(), glm::dvec3(2, 3, 4));
}

TEST_F(Nrrd, NamesWhatIsWrongInItsHeader) {
  const auto error_with = [&](const std::string& fields) {
    return error("a.nrrd", nrrd_header(sample, fields) + bytes_of(sample));
  };
  EXPECT_THAT(error_with("encoding: raw\n"), HasSubstr("needs the line 'endian: little'"));
  EXPECT_THAT(error_with(little + "space: moon\n"),
              HasSubstr("in its space field: couldn't parse space \"moon\""));
  EXPECT_THAT(error_with(little + "kinds: 2-vector domain domain\n"), HasSubstr("requires size 2"));
  EXPECT_THAT(error_with(little + "type: float\n"), HasSubstr("two type fields"));
  EXPECT_THAT(error_with(little + "line skip: -1\n"), HasSubstr("must be 0 or more"));
  EXPECT_THAT(error("a.nrrd", replaced(nrrd_header(sample), "sizes", "#")), HasSubstr("lacks its 'sizes'"));
}

TEST_F(MetaImage, TakesEachAxisFromARowOfTheMatrix) {
  write("a.raw", "skip" + bytes_of(sample, true));
  const Volume volume = load(
      "a.mhd",
      metaimage_header(
          sample,
          "TransformMatrix = 0 1 0 0 0 1 1 0 0\nOffset = 4 5 6\n"
          "ElementSpacing = 1 2 3\nElementByteOrderMSB = True\nHeaderSize = -1\nElementDataFile = a.raw\n"));
  EXPECT_TRUE(same_voxels(volume, sample));
  EXPECT_EQ(volume.geometry.to_world({1, 1, 1}), glm::dvec3(7, 6, 8));
}

TEST_F(MetaImage, ReadsAllOfTheDataWhateverCompressedDataSizeSays) {
  const std::string fields = "CompressedData = True\nCompressedDataSize = 100\nElementDataFile = LOCAL\n";
  EXPECT_TRUE(
      same_voxels(load("a.mha", metaimage_header(sample, fields) + gzipped(bytes_of(sample))), sample));
}

TEST_F(MetaImage, SeparatesChannels) {
  const Volume volume = load("a.mha",
                             "NDims = 3\nDimSize = 1 1 2\nElementNumberOfChannels = 2\n"
                             "ElementType = MET_UCHAR_ARRAY\nElementDataFile = LOCAL\naAbB");
  EXPECT_EQ(bytes_of(volume), "abAB");
}

TEST_F(Vtk, PutsCellValuesBetweenThePoints) {
  const std::string header =
      replaced(replaced(vtk_header(sample), "5 6 7", "6 7 8"), "POINT_DATA", "CELL_DATA");
  const Volume volume = load("a.vtk", header + bytes_of(sample, true));
  EXPECT_TRUE(same_voxels(volume, sample));
  EXPECT_EQ(volume.geometry.origin, glm::dvec3(4.5, 6, 7.5));
}

TEST_F(Vtk, ReadsFieldArraysAndPassesTheDataSetsOwn) {
  std::string header =
      replaced(vtk_header(sample), "DIMENSIONS",
               "FIELD FieldData 1\nTIME 1 1 double\n \n345678\nMETADATA\nINFORMATION 0\n\nDIMENSIONS");
  header = replaced(header, "SCALARS v short\nLOOKUP_TABLE default", "FIELD FieldData 2\nv 1 210 short");
  EXPECT_TRUE(same_voxels(load("a.vtk", header + bytes_of(sample, true) + "\nw 1 210 short\n"), sample));
}

TEST_F(Vtk, PassesTheDataSetsStrings) {
  const auto header = [&](const char* encoding, const std::string& strings) {
    return replaced(vtk_header(sample, encoding), "DIMENSIONS",
                    "FIELD FieldData 1\nWho 1 2 string\n" + strings + "\nDIMENSIONS");
  };
  EXPECT_TRUE(same_voxels(load("a.vtk", header("ASCII", "a%20b\n\n") + as_text(sample)), sample));
  const std::string counted = "\xc3x\ny\x81\x01" + std::string(257, 'z');
  EXPECT_TRUE(same_voxels(load("a.vtk", header("BINARY", counted) + bytes_of(sample, true)), sample));
}

TEST_F(Vtk, StartsWhereItsExtentDoes) {
  const Volume volume =
      load("a.vtk",
           replaced(vtk_header(sample), "DIMENSIONS 5 6 7", "EXTENT 1 5 -2 3 0 6") + bytes_of(sample, true));
  EXPECT_TRUE(same_voxels(volume, sample));
  EXPECT_EQ(volume.geometry.origin, glm::dvec3(5, 1, 6));
}

TEST_F(Raw, IsDescribedByOptionsOrItsNameOrAHeaderBesideIt) {
  const ReadOptions options{.dims = sample.dims,
                            .type = sample.type,
                            .big_endian = true,
                            .header_bytes = 3,
                            .spacing = glm::dvec3(1, 2, 3)};
  const Volume volume = load("a.bin", "abc" + bytes_of(sample, true), options);
  EXPECT_TRUE(same_voxels(volume, sample));
  EXPECT_EQ(volume.geometry.spacing(), glm::dvec3(1, 2, 3));
  EXPECT_TRUE(same_voxels(load("b_5x6x7_int16.raw", bytes_of(sample)), sample));
  EXPECT_TRUE(same_voxels(load("b_5x6x7_int16.raw.gz", gzipped(bytes_of(sample))), sample));
  EXPECT_EQ(load_volume(folder / "b_5x6x7_int16.raw").spacing_source, "");
  write("c.nhdr", nrrd_header(sample, little + "data file: c.raw\n"));
  write("D.MHD", metaimage_header(sample, "ElementDataFile = renamed.raw\n"));
  for (const char* name : {"c.raw", "D.RAW"}) EXPECT_TRUE(same_voxels(load(name, bytes_of(sample)), sample));
  EXPECT_THAT(error("e.raw", bytes_of(sample)), HasSubstr("add --dims X,Y,Z and --type"));
}

TEST_F(Raw, IsNeverTakenForAnotherFormat) {
  EXPECT_EQ(bytes_of(load("a_2x2x2_uint8.raw", "NRRD0004")), "NRRD0004");
}

TEST_F(TextHeaders, ReadTheSameAsEditorsAndWindowsSaveThem) {
  write("Data.raw", bytes_of(sample));
  const std::map<std::string, std::string> files{
      {"a.nhdr", nrrd_header(sample, little + "spacings: 1 2 3\ndata file: .\\DATA.RAW\n")},
      {"a.nrrd", nrrd_header(sample, "encoding: ascii\nspacings: 1 2 3\n") + as_text(sample)},
      {"a.mhd", metaimage_header(sample, "ElementSpacing = 1 2 3\nElementDataFile = data.raw\n")},
      {"a.vtk", vtk_header(sample, "ASCII") + as_text(sample)}};
  for (const auto& [name, text] : files) {
    for (const std::string& variant :
         {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \t\n"),
          "\xEF\xBB\xBF" + text, text + "\n\n", text.substr(0, text.find_last_not_of('\n') + 1),
          replaced(text, "1 2 3", "1.0\t+2  3e0")}) {
      const Volume volume = load(name, variant);
      EXPECT_TRUE(same_voxels(volume, sample)) << variant;
      EXPECT_EQ(volume.geometry.spacing(), glm::dvec3(1, 2, 3)) << variant;
    }
    EXPECT_NE(error(name, replaced(text, "1 2 3", "1,5 2,5 3,5")), "no error") << name;
  }
}

TEST_F(TextHeaders, ReadTheSameInADecimalCommaLocale) {
  write("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
  write("ascii", "<code_set_name> ASCII\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
  const std::string command =
      "cd '" + folder.path().string() + "' && localedef -c -f ./ascii -i ./comma ./xx 2>log";
  ASSERT_NE(std::system(command.c_str()), -1);  // NOLINT(bugprone-command-processor)
  setenv("LOCPATH", folder.path().c_str(), 1);
  const bool made = std::setlocale(LC_NUMERIC, "xx") != nullptr;
  unsetenv("LOCPATH");  // While it is set, glibc leaks in newlocale
  const std::shared_ptr<void> restore(nullptr, [](void*) { std::setlocale(LC_NUMERIC, "C"); });
  if (!made) GTEST_SKIP() << "cannot make a locale";
  ASSERT_EQ(std::atof("0,5"), 0.5);  // NOLINT(bugprone-unchecked-string-to-number-conversion)
  const std::map<std::string, std::string> files{
      {"a.nrrd", nrrd_header(sample, little + "spacings: 0.5 0.5 0.5\n") + bytes_of(sample)},
      {"a.mha", metaimage_header(sample, "ElementSpacing = 0.5 0.5 0.5\nElementDataFile = LOCAL\n") +
                    bytes_of(sample)},
      {"a.fits", fits_file(sample, {{"CDELT1", "0.5"}, {"CDELT2", "0.5"}, {"CDELT3", "0.5"}})},
      {"a.tif", tiff_file(sample, {.description = "ImageJ=1\nunit=mm\nspacing=0.5", .resolution = 2})}};
  for (const auto& [name, bytes] : files)
    EXPECT_EQ(load(name, bytes).geometry.spacing(), glm::dvec3(0.5)) << name;
}

}  // namespace
}  // namespace volrender::test
