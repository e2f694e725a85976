#include "renderer/backend/brick_choice.hpp"

#include <algorithm>
#include <ranges>

#include <glm/geometric.hpp>

namespace volrender {
namespace {

bool is_clipped_away(const TextureBox& box, const Scene& scene, const MarchSpace& space) {
  if (glm::any(glm::greaterThanEqual(box.low, box.high))) return true;
  const auto removes = [&](const ClipPlane& plane) {
    return std::ranges::all_of(box.corners(), [&](const glm::dvec3& corner) {
      return glm::dot(space.from_voxels(corner) - space.from_world(plane.point), plane.normal) > 0.0;
    });
  };
  if (scene.clip_planes.empty()) return false;
  return scene.cutaway ? std::ranges::all_of(scene.clip_planes, removes)
                       : std::ranges::any_of(scene.clip_planes, removes);
}

bool can_show(const Media& media, int channel, const StoredRange& stored) {
  if (stored.empty()) return false;
  const FieldSurvey& survey = media.source(channel).survey;
  const Mode mode = media.settings().mode;
  if (is_projection(mode)) return true;
  const MediumCurve& curve = media[channel].curve();
  const double one = curve.level_of(survey.field.rescale.apply(stored.low));
  const double other = curve.level_of(survey.field.rescale.apply(stored.high));
  const double low = std::min(one, other), high = std::max(one, other);
  if (mode == Mode::iso && low <= 0.0 && high >= 0.0) return true;
  return (mode != Mode::iso || media.settings().solid) && !curve.is_clear_between(low, high);
}

/// `range_of` takes a channel's ValueBlocks.
bool any_can_show(const Media& media, const auto& range_of) {
  return std::ranges::any_of(std::views::iota(0, media.count()), [&](int i) {
    return can_show(media, i, range_of(media.source(i).survey.blocks));
  });
}

}  // namespace

TextureBox cropped(const VoxelBox& box, const Scene& scene, const MarchSpace& space) {
  const glm::dvec3 dims(space.dims());
  const glm::dvec3 margin = 0.5 * space.fastest_rates();
  return {glm::max(glm::dvec3(box.low) - margin, scene.crop.low * dims),
          glm::min(glm::dvec3(box.high) + margin, scene.crop.high * dims)};
}

VoxelBox occupied_box(const Media& media, const glm::ivec3& dims) {
  const int layer = media.source(0).survey.blocks.edge();
  VoxelBox box;
  for (int axis = 0; axis < 3; ++axis) {
    const int layers = (dims[axis] + layer - 1) / layer;
    // What is peeled off one side is judged as a whole, since values between two empty layers might show.
    const auto is_empty = [&](int first, int end) {
      return !any_can_show(
          media, [&](const ValueBlocks& blocks) { return blocks.range_in_layers(axis, first, end); });
    };
    const auto counts = std::views::iota(1, layers);
    const auto most_peeled = [&](const auto& can_go) {
      return static_cast<int>(std::ranges::partition_point(counts, can_go) - counts.begin());
    };
    box.low[axis] = layer * most_peeled([&](int count) { return is_empty(0, count); });
    box.high[axis] =
        layer * (layers - most_peeled([&](int count) { return is_empty(layers - count, layers); }));
  }
  return box.grown(1, dims);
}

std::vector<bool> visible_bricks(const BrickLayout& layout, const Media& media, const Scene& scene,
                                 const MarchSpace& space) {
  if (layout.places().size() == 1) return {true};
  std::vector<bool> visible;
  for (const BrickPlace& place : layout.places()) {
    visible.push_back(
        any_can_show(media, [&](const ValueBlocks& blocks) { return blocks.range_in(place.stored); }) &&
        !is_clipped_away(cropped(place.core, scene, space), scene, space));
  }
  return visible;
}

std::vector<BrickInView> bricks_in_view(const BrickLayout& layout, const std::vector<bool>& visible,
                                        const Scene& scene, const MarchSpace& space,
                                        const PixelRegion& region) {
  const bool perspective = scene.camera.projection == Projection::perspective;
  const glm::dvec3 eye = space.to_voxels(perspective ? space.from_world(scene.camera.position)
                                                     : basis_of(scene.camera).forward * -1e30);
  const Projector projector(scene, space, region);
  std::vector<BrickInView> bricks;
  for (int i = 0; i < std::ssize(visible); ++i) {
    if (!visible[i]) continue;
    const BrickPlace& place = layout.places()[i];
    const PixelRegion footprint = projector.footprint(cropped(place.core, scene, space));
    if (footprint.size.x > 0 && footprint.size.y > 0)
      bricks.push_back({i, layout.distance(place, eye), footprint});
  }
  std::ranges::stable_sort(bricks, {}, &BrickInView::distance);
  return bricks;
}

}  // namespace volrender
