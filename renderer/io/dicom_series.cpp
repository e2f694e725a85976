#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "renderer/io/dicom.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/space.hpp"

namespace volrender::io {
namespace {

/// Scanners put scout views, and screen captures of other sizes, into the series of the scan.
bool belong_together(const DicomFrame& a, const DicomFrame& b) {
  constexpr double tolerance = 1e-2;
  const bool same_source = a.file == b.file || a.placed || (a.file_frames == 1 && b.file_frames == 1);
  return a.series_uid == b.series_uid && a.format == b.format && a.placed == b.placed && same_source &&
         glm::distance(a.along_row, b.along_row) < tolerance &&
         glm::distance(a.along_column, b.along_column) < tolerance &&
         glm::distance(glm::dvec2(a.spacing), glm::dvec2(b.spacing)) <= tolerance * std::abs(a.spacing.x);
}

/// The images of each place along the normal, earliest first.
std::vector<DicomSeries> group_by_place(DicomSeries series, const glm::dvec3& normal) {
  const auto depth = [&](const DicomFrame& frame) { return glm::dot(frame.position, normal); };
  std::ranges::stable_sort(series, {}, depth);
  const double same_place = 1e-2 * std::abs(series[0].spacing.x);
  std::vector<DicomSeries> places;
  for (const DicomFrame& frame : series) {
    if (places.empty() || depth(frame) - depth(places.back()[0]) > same_place) places.emplace_back();
    places.back().push_back(frame);
  }
  for (DicomSeries& place : places) {
    std::ranges::stable_sort(
        place, {}, [](const DicomFrame& f) { return std::tuple(f.time_order, f.instance_number, f.index); });
    const auto copies = std::ranges::unique(place, [](const DicomFrame& a, const DicomFrame& b) {
      return a.instance_uid == b.instance_uid && a.instance_number == b.instance_number && a.index == b.index;
    });
    place.erase(copies.begin(), copies.end());
  }
  return places;
}

/// Chooses an even spacing for slices at these depths, and returns them in its units. None if they are even.
std::vector<double> even_out(std::vector<double> depths, Volume& volume) {
  const double length = depths.back();
  const double mean = length / static_cast<double>(depths.size() - 1);
  std::vector<double> gaps;
  bool even = true;
  for (std::size_t i = 1; i < depths.size(); ++i) {
    gaps.push_back(depths[i] - depths[i - 1]);
    constexpr double rounding = 0.05;  // Positions are often given to two decimals
    even = even && std::abs(depths[i] - mean * static_cast<double>(i)) <= rounding * mean;
  }
  if (even) return {};
  std::ranges::sort(gaps);
  // Fine enough for the closer slices, but one stray pair must not multiply the size.
  const double steps = std::round(length / std::max(gaps[gaps.size() / 4], mean / 4.0));
  volume.dims.z = checked_extent(static_cast<long long>(steps) + 1);
  volume.notes.push_back(
      fmt::format("the {} slices are unevenly spaced, {:.4g} to {:.4g} mm apart, so they were resampled to "
                  "{} slices {:.4g} mm apart",
                  depths.size(), gaps.front(), gaps.back(), volume.dims.z, length / steps));
  for (double& depth : depths) depth *= steps / length;
  return depths;
}

}  // namespace

std::vector<DicomSeries> group_into_series(const std::vector<DicomFrame>& frames) {
  std::vector<DicomSeries> all;
  for (const DicomFrame& frame : frames) {
    const auto found = std::find_if(all.rbegin(), all.rend(), [&](const DicomSeries& series) {
      return belong_together(series[0], frame);
    });
    (found == all.rend() ? all.emplace_back() : *found).push_back(frame);
  }
  std::ranges::stable_sort(all, {}, [](const DicomSeries& series) { return series[0].series_number; });
  return all;
}

std::vector<double> arrange(DicomSeries& series, Volume& volume) {
  const DicomFrame first = series[0];
  const glm::dvec3 normal = glm::normalize(glm::cross(first.along_row, first.along_column));
  if (!std::isfinite(glm::length(normal))) fail("its Image Orientation spans no plane");
  volume.dims = {first.format.width, first.format.height, series.size()};
  volume.channels = first.format.samples;
  volume.channel_names = color_names(first.format.samples);
  volume.geometry.axes = {first.along_row, first.along_column, normal};
  volume.unit = first.spacing.x != 0.0 ? "mm" : "";
  if (!first.placed) {
    std::ranges::stable_sort(series, {}, &DicomFrame::instance_number);
    if (first.spacing.x != 0.0) {
      set_spacing(volume, glm::abs(first.spacing), "Pixel Spacing and the stated slice spacing or thickness");
    }
    if (first.file_frames == 1)
      volume.notes.emplace_back("the slices have no positions, so they are in instance order");
    return {};
  }

  const std::vector<DicomSeries> places = group_by_place(series, normal);
  const auto [fewest, most] = std::ranges::minmax_element(places, {}, &DicomSeries::size);
  if (fewest->size() != most->size()) {
    volume.notes.push_back(
        fmt::format("some places have {} images and some {}; the first {} of each were read", most->size(),
                    fewest->size(), fewest->size()));
  }
  volume.dims.z = static_cast<int>(places.size());
  volume.frames = static_cast<int>(fewest->size());
  check_shape(volume);
  series.clear();
  for (int time = 0; time < volume.frames; ++time) {
    for (const DicomSeries& place : places) series.push_back(place[time]);
  }

  const glm::dvec3 origin = series[0].position;
  const glm::dvec3 span = places.back()[0].position - origin;
  std::vector<double> depths(places.size());
  std::ranges::transform(places, depths.begin(),
                         [&](const auto& at) { return glm::dot(at[0].position - origin, normal); });
  if (!std::isnormal(glm::length(span)) || !std::isnormal(depths.back()))
    fail("its Image Positions are out of range");
  for (std::size_t i = 0; i < places.size(); ++i) {
    const double aside = glm::distance(places[i][0].position, origin + span * (depths[i] / depths.back()));
    if (first.spacing.x > 0.0 && aside > first.spacing.x) {
      fail("its slices do not lie along one line: one is {:.3g} mm aside; convert it with `dcm2niix`", aside);
    }
  }
  std::vector<double> uneven = even_out(depths, volume);
  // With a tilted gantry, the slices advance along the table and not along their normal.
  volume.geometry.axes[2] = span;
  volume.geometry.origin = origin;
  set_spacing(volume, {glm::abs(glm::dvec2(first.spacing)), glm::length(span) / (volume.dims.z - 1)},
              "Pixel Spacing and the slices' positions");
  volume.orientation_source = "Image Orientation and the slices' positions";
  set_anatomical(volume, lps_to_lps);
  return uneven;
}

}  // namespace volrender::io
