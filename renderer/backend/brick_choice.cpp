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

bool can_show(const Media& media, int channel, const VoxelBox& box) {
  const FieldSurvey& survey = media.source(channel).survey;
  const StoredRange stored = survey.blocks.range_in(box);
  if (stored.empty()) return false;
  const Mode mode = media.settings().mode;
  if (is_projection(mode)) return true;
  const MediumCurve& curve = media[channel].curve();
  const double one = curve.level_of(survey.field.rescale.apply(stored.low));
  const double other = curve.level_of(survey.field.rescale.apply(stored.high));
  const double low = std::min(one, other), high = std::max(one, other);
  return mode == Mode::iso ? low <= 0.0 && high >= 0.0 : !curve.is_clear_between(low, high);
}

}  // namespace

TextureBox cropped(const VoxelBox& box, const Scene& scene, const MarchSpace& space) {
  const glm::dvec3 dims(space.dims());
  const glm::dvec3 margin = 0.5 * space.fastest_rates();
  return {glm::max(glm::dvec3(box.low) - margin, scene.crop.low * dims),
          glm::min(glm::dvec3(box.high) + margin, scene.crop.high * dims)};
}

VoxelBox occupied_box(const Media& media, const VoxelBox& whole) {
  const auto is_empty = [&](const VoxelBox& box) {
    for (int i = 0; i < media.count(); ++i) {
      if (can_show(media, i, box)) return false;
    }
    return true;
  };
  // What is peeled off one side is judged as a whole, since values between two empty layers might show.
  const int layer = media.source(0).survey.blocks.edge();
  VoxelBox box = whole;
  for (int axis = 0; axis < 3; ++axis) {
    const int layers = (whole.size()[axis] + layer - 1) / layer;
    const auto counts = std::views::iota(1, layers);
    const auto peeled = [&](bool from_low) {
      return static_cast<int>(std::ranges::partition_point(counts,
                                                           [&](int count) {
                                                             VoxelBox side = whole;
                                                             (from_low ? side.high : side.low)[axis] =
                                                                 (from_low ? count : layers - count) * layer;
                                                             return is_empty(side);
                                                           }) -
                              counts.begin());
    };
    box.low[axis] = peeled(true) * layer;
    box.high[axis] = std::min((layers - peeled(false)) * layer, whole.high[axis]);
  }
  return box.grown(1, whole.high);
}

std::vector<bool> visible_bricks(const BrickLayout& layout, const Media& media, const Scene& scene,
                                 const MarchSpace& space) {
  std::vector<bool> visible;
  for (const BrickPlace& place : layout.places()) {
    bool shows = layout.places().size() == 1;
    for (int i = 0; i < media.count() && !shows; ++i) shows = can_show(media, i, place.stored);
    visible.push_back(shows && (layout.places().size() == 1 ||
                                !is_clipped_away(cropped(place.core, scene, space), scene, space)));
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
