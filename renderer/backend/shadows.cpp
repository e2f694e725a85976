#include "renderer/backend/shadows.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace volrender {
namespace {

constexpr int exact_nodes = 128;
constexpr int rough_nodes = 40;
constexpr std::size_t group_size = 4;

glm::dvec3 lengths_of(const glm::dmat3& axes) {
  return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

glm::dmat3 diagonal(const glm::dvec3& v) { return {v.x, 0.0, 0.0, 0.0, v.y, 0.0, 0.0, 0.0, v.z}; }

}  // namespace

void Shadows::lay_out(const Scene& scene, const MarchSpace& space) {
  space_ = space;
  const glm::dvec3 dims(space.dims());
  const glm::dvec3 voxels = glm::max((scene.crop.high - scene.crop.low) * dims, 1e-3);
  // Cells are as near to cubes as they can be, and no smaller than the smallest voxel spacing.
  const glm::dvec3 steps = lengths_of(glm::inverse(space.voxels_per_step())) * voxels;
  const double cell_steps =
      std::max(largest(steps) / ((rough_ ? rough_nodes : exact_nodes) - 1), 1.0 / space.step());
  const glm::ivec3 nodes = glm::max(glm::ivec3(steps / cell_steps + 0.5), 1) + 1;
  first_voxel_ = scene.crop.low * dims;
  node_voxels_ = voxels / glm::dvec3(nodes - 1);
  if (nodes == nodes_) return;

  nodes_ = glm::ivec3(0);
  groups_.clear();
  extinctions_ = device_.make_texture(nodes, TexelFormat::float32);
  spare_ = device_.make_texture(nodes, TexelFormat::float32);
  for (OwnedTexture& part : parts_) part = device_.make_texture(nodes, TexelFormat::float32);
  nodes_ = nodes;
}

Affine Shadows::nodes_to_march() const {
  return {glm::inverse(space_->voxels_per_step()) * diagonal(node_voxels_),
          space_->from_voxels(first_voxel_)};
}

void Shadows::gather_extinction(const Scene& scene, const Media& media, const Gather& gather) {
  const Buffer<float> sums = device_.allocate<float>(count_of(nodes_));
  device_.clear(sums.get(), count_of(nodes_) * sizeof(float));
  ExtinctionJob job{.nodes = nodes_,
                    .to_march = nodes_to_march(),
                    .to_voxels = space_->to_voxels(),
                    .clip = clip_of(scene, *space_),
                    .samples_per_axis = largest(node_voxels_) > 3.0 ? 3 : 2,
                    .nearest = scene.interpolation == Interpolation::nearest,
                    .channel_count = media.count(),
                    .sums = sums.get()};
  // The grid smears an opaque surface over a cell. A limit keeps that smear from darkening the surface
  // itself.
  constexpr double most_halvings_per_cell = 2.0;
  const double cell_steps = largest(lengths_of(job.to_march.linear));
  job.most_extinction =
      static_cast<float>(scene.mode == Mode::nebula ? 1e30 : most_halvings_per_cell / cell_steps);
  gather.each_brick([&](const BrickPlace& place, const OwnedBox& box, std::span<const Channel> channels) {
    const auto node_at = [&](const glm::ivec3& voxel) {
      return (glm::dvec3(voxel) - first_voxel_) / node_voxels_;
    };
    job.first_node = glm::clamp(node_at(place.core.low), glm::dvec3(0.0), glm::dvec3(nodes_ - 1));
    job.extent =
        glm::ivec3(glm::clamp(node_at(place.core.high) + 1.0, glm::dvec3(0.0), glm::dvec3(nodes_ - 1))) + 1 -
        job.first_node;
    job.box = box;
    job.to_voxels.offset = space_->to_voxels().offset - glm::vec3(place.stored.low);
    std::ranges::copy(channels, job.channels);
    device_.run(job);
  });
  if (gather.add_up) {
    std::vector<float> own(count_of(nodes_));
    device_.download(std::as_writable_bytes(std::span(own)), sums.get());
    gather.add_up(own);
    device_.upload(sums.get(), std::as_bytes(std::span(own)));
  }
  device_.run(FillJob{nodes_, sums.get(), *extinctions_});
}

void Shadows::integrate_towards(const glm::dvec3& star, const Texture& depths) {
  const Affine to_march = nodes_to_march();
  const glm::dvec3 cell_steps = lengths_of(to_march.linear);
  const glm::dvec3 extent = cell_steps * glm::dvec3(nodes_ - 1);
  const double longest_way = std::min(space_->diameter(), extent.x + extent.y + extent.z);
  const double first_stretch = largest(cell_steps);
  const int passes = std::max(
      1, static_cast<int>(std::ceil(std::log(longest_way / first_stretch) / std::log(DepthJob::radix))));

  const glm::dvec3 position = space_->from_world(star) * space_->nearness_of(star);
  DepthJob job{.extent = nodes_,
               .to_march = to_march.linear,
               .star = (space_->to_voxels(position) - first_voxel_) / node_voxels_,
               .stretch = static_cast<float>(first_stretch),
               .first = true,
               .from = *extinctions_};
  for (int left = passes; left > 0; --left) {
    job.to = left % 2 == 1 ? depths : *spare_;
    device_.run(job);
    job.from = job.to;
    job.stretch *= DepthJob::radix;
    job.first = false;
  }
}

void Shadows::build_group(Group& group, TexelFormat format, const std::vector<glm::dvec3>& stars) {
  if (!group.depths) group.depths = device_.make_texture(nodes_, format);
  InterleaveJob job{.extent = nodes_, .to = *group.depths};
  for (std::size_t i = 0; i < group_size; ++i) {
    if (i < stars.size()) integrate_towards(stars[i], *parts_[i]);
    job.parts[i] = *parts_[std::min(i, stars.size() - 1)];
  }
  device_.run(job);
}

void Shadows::update(const Scene& scene, const Media& media, const MarchSpace& space, TexelFormat format,
                     const Gather& gather) {
  std::vector<glm::dvec3> positions;
  std::ranges::transform(scene.stars, std::back_inserter(positions), &Star::position);
  const std::pair request{MatterKey{media.version(), scene.crop, scene.clip_planes, scene.cutaway},
                          positions};
  rough_ = gather.may_be_rough && request != last_request_;
  last_request_ = request;
  extinction_memo_.refresh({request.first, rough_}, [&] {
    lay_out(scene, space);
    gather_extinction(scene, media, gather);
  });
  format_ = format;
  std::vector<Group>& groups = groups_[format];
  groups.resize((scene.stars.size() + group_size - 1) / group_size);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::span rest = std::span(positions).subspan(group * group_size);
    const std::vector stars(rest.begin(),
                            rest.begin() + std::min<std::ptrdiff_t>(group_size, std::ssize(rest)));
    groups[group].memo.refresh({extinction_memo_.version(), stars},
                               [&] { build_group(groups[group], format, stars); });
  }
}

void Shadows::describe(const MarchSpace& space, StarField& stars) const {
  const glm::dmat3 nodes_per_step = diagonal(1.0 / node_voxels_) * space.voxels_per_step();
  stars.to_shadow = {nodes_per_step, (space.to_voxels(glm::dvec3(0.0)) - first_voxel_) / node_voxels_ + 0.5};
  stars.shadow_cell = static_cast<float>(largest(lengths_of(glm::inverse(nodes_per_step))));
  std::ranges::transform(groups_.at(format_), stars.depths, [](const Group& group) { return *group.depths; });
}

}  // namespace volrender
