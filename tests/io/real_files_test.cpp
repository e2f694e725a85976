// Real files, against what other programs' readers found in them.
#include <cmath>
#include <numeric>

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "renderer/io/space.hpp"
#include "renderer/io/text.hpp"
#include "renderer/volume/statistics.hpp"
#include "tests/io/samples.hpp"

namespace volrender::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_table(const fs::path& path) {
  const std::string text = read_file(path);
  const auto lines = io::split(text, "\r\n");
  std::vector<Row> rows(lines.size() - 1);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::istringstream cells{std::string(lines[i + 1])};
    for (const std::string_view column : io::split(lines[0]))
      std::getline(cells, rows[i][std::string(column)], '\t');
  }
  return rows;
}

std::vector<double> numbers(const std::string& text) {
  return io::parse_numbers(text, io::split(text).size(), "the table");
}

glm::dvec3 vector_after(const std::string& notes, const std::string& label) {
  const std::string rest = notes.substr(notes.find(label) + label.size());
  return io::vector_at(numbers(rest.substr(0, rest.find(';'))).data());
}

void expect_shape(const Volume& volume, const Row& row) {
  std::vector<double> extents{1.0 * volume.dims.x, 1.0 * volume.dims.y, 1.0 * volume.dims.z};
  if (volume.channels > 1) extents.insert(extents.begin() + 2, volume.channels);
  if (volume.frames > 1) extents.push_back(volume.frames);
  std::vector<double> expected = numbers(row.at("dims_fastest_first"));
  std::erase(expected, 1.0);
  EXPECT_EQ(extents, expected);
}

void expect_values(const Volume& volume, const Row& row) {
  Statistics found = statistics_of(volume);
  if (row.at("file").ends_with("frogtissue.mhd")) {
    // Its CompressedDataSize is too small. SimpleITK stops there and leaves zeros; the checksum proves the
    // rest.
    const auto* values = reinterpret_cast<const std::uint8_t*>(volume.voxels.get());
    EXPECT_NEAR(found.mean, 0.38421377, 1e-7);
    found.mean =
        std::accumulate(values, values + 30'963'285, 0.0) / static_cast<double>(volume.value_count());
  }
  for (const auto& [column, value] :
       {std::pair{"min", found.min}, {"max", found.max}, {"mean", found.mean}}) {
    EXPECT_NEAR(value, std::stod(row.at(column)), 1e-6 * std::abs(value)) << column;
  }
  EXPECT_EQ(found.nan_count, std::stoul(row.at("nan_count")));
}

/// The table has a map's spacing by the cell's edges, and its start on the grid in the notes.
void expect_map_geometry(const Geometry& geometry, const Row& row) {
  const glm::ivec3 edges(vector_after(row.at("notes"), "mapc/r/s") - 1.0);
  const std::vector<double> spacing = numbers(row.at("spacing"));
  EXPECT_TRUE(near(geometry.spacing(), {spacing[edges.x], spacing[edges.y], spacing[edges.z]}));
  EXPECT_TRUE(near(geometry.to_world(-vector_after(row.at("notes"), "nstart")), glm::dvec3(0.0)));
  const glm::dvec3 angles = vector_after(row.at("notes"), "angles");
  for (int i = 0; i < 3; ++i) {
    const double cosine =
        glm::dot(glm::normalize(geometry.axes[(i + 1) % 3]), glm::normalize(geometry.axes[(i + 2) % 3]));
    EXPECT_NEAR(glm::degrees(std::acos(cosine)), angles[edges[i]], 1e-4);
  }
}

void expect_geometry(const Volume& volume, const Row& row, bool resampled) {
  const Geometry& geometry = volume.geometry;
  if (row.at("spacing").empty() || row.at("notes").find("mixed units") != std::string::npos) {
    EXPECT_EQ(geometry.spacing(), glm::dvec3(1.0));
    EXPECT_EQ(volume.spacing_source, "");
    return;
  }
  if (volume.format == "MRC") return expect_map_geometry(geometry, row);
  const std::vector<double> spacing = numbers(row.at("spacing"));
  const std::vector<double> directions = numbers(row.at("axis_directions_i_j_k"));
  const glm::dvec3 to_lps = row.at("space") == "RAS" ? glm::dvec3(-1, -1, 1) : glm::dvec3(1);
  for (std::size_t i = 0; i < (resampled ? 2 : 3); ++i) {
    EXPECT_NEAR(geometry.spacing()[i], spacing[i], 1e-6 * spacing[i]);
    if (directions.empty()) continue;
    EXPECT_TRUE(near(glm::normalize(geometry.axes[i]), to_lps * io::vector_at(&directions[3 * i])));
  }
  if (row.at("origin").empty()) return;
  EXPECT_TRUE(near(geometry.origin, to_lps * io::vector_at(numbers(row.at("origin")).data()), 1e-4));
}

TEST(RealFiles, MatchWhatOtherReadersFound) {
  const auto table = outside_data("formats/expected.tsv");
  if (!table) GTEST_SKIP() << "VOLRENDER_TEST_DATA is not set";
  const std::vector<Row> rows = read_table(*table);
  ASSERT_THAT(rows, testing::Not(IsEmpty()));
  for (const Row& row : rows) {
    SCOPED_TRACE(row.at("file"));
    const fs::path path = table->parent_path() / row.at("file");
    if (row.at("notes").starts_with("bzip2")) {
      EXPECT_THAT(error_of(path), HasSubstr("bzip2 encoding is not supported; convert it"));
      continue;
    }
    const Volume volume = load_volume(path);
    const bool resampled = row.at("file").ends_with("uneven");
    EXPECT_EQ(name_of(volume.type), row.at("stored_type"));
    expect_geometry(volume, row, resampled);
    if (row.at("notes").find("last position") != std::string::npos) {
      EXPECT_TRUE(near(volume.geometry.to_world({0, 0, volume.dims.z - 1}),
                       vector_after(row.at("notes"), "last position"), 1e-4));
    }
    if (resampled) {
      EXPECT_THAT(volume.notes,
                  ElementsAre(HasSubstr("the 28 slices are unevenly spaced, 1.081 to 6.999 mm")));
      EXPECT_EQ(statistics_of(volume).min, std::stod(row.at("min")));
    } else {
      expect_shape(volume, row);
      expect_values(volume, row);
    }
  }
}

}  // namespace
}  // namespace volrender::test
