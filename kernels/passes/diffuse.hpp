#pragma once

// `run_item` for the photon pass.

#include "kernels/passes/diffuse_jobs.hpp"
#include "kernels/passes/direction_bins.hpp"
#include "kernels/passes/grid_ray.hpp"
#include "kernels/passes/random.hpp"

namespace volrender::VOLRENDER_LANES {

VOLRENDER_INLINE void run_item(const ClearJob& job, const glm::ivec3& at) {
  job.tallies[at.y * job.width + at.x] = 0;
}

class Photon {
 public:
  VOLRENDER_INLINE Photon(const PhotonJob& job, int index) : job_(job), random_(index, 0) {
    const PhotonSource* source = job.sources;
    int first = 0;
    for (; index >= source->end; ++source) first = source->end;
    // A source's photons share out their directions and first depths evenly.
    const auto number = static_cast<std::uint32_t>(index - first);
    const float share = (static_cast<float>(number) + 0.5f) / static_cast<float>(source->end - first);
    const float turn = to_fraction(number * golden_ratio);
    depth_ = -log2(1.0f - to_fraction(number * root_two));
    weight_ = Vec3(source->weight);
    direction_ = turned(Vec3(source->axis), share * source->opening, turn);
    direct_ = !source->is_dust;
    if (direct_) {
      leave_star(*source, share * source->opening, turn);
    } else {
      position_ =
          transform(job.from_cells, Vec3{random_(), random_(), random_()} * Vec3(glm::vec3(job.cells)));
      weight_ = weight_ * sample(job.grid.texture, transform(job.grid.from_march, position_));
    }
  }

  VOLRENDER_INLINE void follow() {
    constexpr int most_scatterings = 1024;
    const float faint = 0.3f * largest(weight_);
    if (!(faint > 0.0f)) return;
    for (int i = 0; i < most_scatterings && fly() && survives(weight_, faint, random_); ++i) {
      const float fraction = random_();
      direction_ = scattered(direction_, job_.g, fraction, random_());
      depth_ = random_.depth();
      start_ = 0.0f;
      direct_ = false;
    }
  }

 private:
  /// The ray is placed by its point nearest to the box's centre, so that a far star costs no precision.
  VOLRENDER_INLINE void leave_star(const PhotonSource& star, float drop, float turn) {
    const float cosine = 1.0f - drop, sine = sqrt(max(drop * (2.0f - drop), 0.0f));
    const Vec3 axis(star.axis);
    position_ = transform(job_.from_cells, Vec3(0.5f * glm::vec3(job_.cells))) +
                (across(axis, turn) * cosine - axis * sine) * (star.distance * sine);
    start_ = -star.distance * cosine;
  }

  /// Moves to the next scattering, unless the photon leaves. One colour, picked by its share of the weight,
  /// sets the distance; each is then weighted by its chance of getting there over the mixture's.
  VOLRENDER_INLINE bool fly() {
    const GridRay way(job_.grid, position_, direction_, start_, huge);
    const Vec3 reddening(job_.reddening);
    const float pick = random_() * sum(weight_);
    const float end_depth = depth_ / (pick < weight_.x               ? reddening.x
                                      : pick < weight_.x + weight_.y ? reddening.y
                                                                     : reddening.z);
    const float phase_of_stride = random_();
    float depth = 0.0f;
    Track track{};
    VOLRENDER_ROLLED
    for (float t = way.near; t < way.far;) {
      const float whole = min(job_.stride, way.far - t);
      const float extinction = way.extinction(job_.grid, t + phase_of_stride * whole);
      const bool ends = depth + extinction * whole > end_depth;
      const float length = ends ? (end_depth - depth) / extinction : whole;
      if (!direct_) extend(track, way.ray.voxel_at(t + phase_of_stride * length), length, depth);
      depth += extinction * length;
      t += ends ? length : job_.stride;
      if (ends) {
        tally(track, depth);
        position_ = way.ray.at(t);
        weight_ = reweighted(reddening * exp2(reddening * -depth)) * job_.albedo;
        return true;
      }
    }
    tally(track, depth);
    return false;
  }

  VOLRENDER_INLINE Vec3 reweighted(const Vec3& chances) const {
    return weight_ * chances * (sum(weight_) / max(dot(weight_, chances), 1e-30f));
  }

  /// The part of a flight in one cell.
  struct Track {
    int cell;
    float length;
    float first_depth;
  };

  VOLRENDER_INLINE void extend(Track& track, const Vec3& in_grid, float length, float depth) {
    const glm::ivec3& cells = job_.cells;
    const glm::ivec3& nodes = job_.grid.texture.size;
    const auto index = [](float at, int count, int node_count) {
      return min(max(to_int((at - 0.5f) * (to_real(count) / to_real(node_count - 1))), 0), count - 1);
    };
    const int cell =
        (index(in_grid.z, cells.z, nodes.z) * cells.y + index(in_grid.y, cells.y, nodes.y)) * cells.x +
        index(in_grid.x, cells.x, nodes.x);
    if (cell != track.cell) {
      tally(track, depth);
      track = {cell, 0.0f, depth};
    }
    track.length += length;
  }

  VOLRENDER_INLINE void tally(const Track& track, float last_depth) {
    if (track.length <= 0.0f) return;
    const Vec3 passing = exp2(Vec3(job_.reddening) * (-0.5f * (track.first_depth + last_depth)));
    const Vec3 amount = reweighted(passing) * track.length + Vec3(random_());  // Rounded without bias
    std::uint32_t* const tallies =
        job_.tallies + track.cell * tallies_per_cell + std::size_t{3} * direction_bin(direction_);
    add(tallies[0], amount.x);
    add(tallies[1], amount.y);
    add(tallies[2], amount.z);
  }

  VOLRENDER_INLINE static void add(std::uint32_t& total, float amount) {
    fetch_add(total, static_cast<std::uint32_t>(min(amount, 1e9f)));
  }

  const PhotonJob& job_;
  Random random_;
  Vec3 position_, direction_, weight_;
  float start_ = 0.0f;  ///< Where the flight begins, along the ray from `position_`
  float depth_;         ///< At which it ends
  bool direct_;         ///< Light straight from a star is the star loop's
};

VOLRENDER_INLINE void run_item(const PhotonJob& job, const glm::ivec3& at) {
  Photon(job, at.y * PhotonJob::row_length + at.x).follow();
}

VOLRENDER_INLINE void run_item(const DiffuseJob& job, const glm::ivec3& cell) {
  const glm::ivec3& size = job.diffuse.size;
  const std::uint32_t* tallies =
      job.tallies + ((cell.z * size.y + cell.y) * size.x + cell.x) * tallies_per_cell;
  const Vec3 point = transform(job.from_cells, Vec3(glm::vec3(cell) + 0.5f));
  const Vec3 to_eye = normalize(Vec3(job.eye.x, job.eye.y, job.eye.z) - point * job.eye.w);
  Vec3 light(0.0f);
  float whole = 0.0f;  // What the bins make of the phase function's integral, which is 1
  for (const glm::vec4& bin : job.bins) {
    const float share = phase(dot(Vec3(bin.x, bin.y, bin.z), to_eye), job.g);
    light = light + Vec3(static_cast<float>(tallies[0]), static_cast<float>(tallies[1]),
                         static_cast<float>(tallies[2])) *
                        share;
    whole += share * bin.w;
    tallies += 3;
  }
  write(job.diffuse, cell, Vec4{clamp(light * (job.scale / whole), Vec3(0.0f), Vec3(65000.0f)), 0.0f});
}

}  // namespace volrender::VOLRENDER_LANES
