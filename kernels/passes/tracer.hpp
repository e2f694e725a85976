#pragma once

// The path tracer. At each scattering it takes the light of one star, picked by how much it could give.

#include "kernels/passes/flight.hpp"

namespace volrender::VOLRENDER_LANES {

/// Where a path scatters.
struct Vertex {
  Vec3 point;
  Vec3 arriving;  ///< The path's direction
  Vec3 albedo;
  bool reflects = false;
  Vec3 normal{0.0f};  ///< On the side that the path came from
};

/// The channel that scatters is picked by its extinction.
VOLRENDER_INLINE Vertex vertex_of(Walker& walker, const Ray& ray, const Flight& flight) {
  const TraceJob& job = walker.job;
  Vertex vertex{ray.at(flight.t), ray.direction, Vec3(job.albedo)};
  if (job.matter == Matter::dust) return vertex;

  const Vec3 voxel = ray.voxel_at(flight.t);
  Vec3 color(0.0f);
  int picked = 0;
  float extinction = 0.0f;
  VOLRENDER_ROLLED
  for (int i = 0; i < job.channel_count; ++i) {
    const Medium medium = medium_at(job, job.channels[i], voxel);
    extinction += medium.extinction;
    if (walker.random() * extinction < medium.extinction) picked = i;
    color = color + medium.color * medium.extinction;
  }
  vertex.albedo = clamp(vertex.albedo * color * (1.0f / max(extinction, 1e-30f)), Vec3(0.0f), Vec3(1.0f));

  const Channel& channel = job.channels[picked];
  const bool cut = dot(flight.face, flight.face) > 0.0f;
  const Vec3 gradient = cut ? flight.face : gradient_by_differences(channel, voxel);
  const float steepness = dot(gradient, gradient);
  const float half_solid = cut || job.matter == Matter::solid ? 0.0f : channel.surface_gradient;
  vertex.reflects = steepness > 1e-20f && walker.random() * (steepness + half_solid * half_solid) < steepness;
  if (!vertex.reflects) return vertex;
  vertex.normal = normalize(gradient) * (dot(gradient, ray.direction) > 0.0f ? -1.0f : 1.0f);
  // The point lies within the matter, which would shade it from half of the light.
  vertex.point = vertex.point + vertex.normal * job.lift;
  return vertex;
}

/// A surface's reflectance between the path and `direction`: 1 is matte white.
VOLRENDER_INLINE Vec3 reflectance(const Surface& surface, const Vertex& vertex, const Vec3& direction) {
  if (surface.specular <= 0.0f) return vertex.albedo;
  const float highlight =
      power(saturate(dot(vertex.normal, normalize(direction - vertex.arriving))), surface.shininess);
  return vertex.albedo + Vec3(surface.specular * highlight);
}

/// The way from a point to a star.
struct StarView {
  Vec3 direction;
  float distance;
  float sine;            ///< Of the angle of its radius
  float inverse_square;  ///< Of the distance, or of `nearest` where that is more

  VOLRENDER_INLINE StarView(const TracedStar& star, const Vec3& point, float nearest) {
    const Vec3 offset = Vec3(star.position) - point;
    const float inverse = inverse_length(offset);
    direction = offset * inverse;
    distance = 1.0f / inverse;
    sine = min(star.radius * inverse, 1.0f);
    const float bounded = min(inverse, 1.0f / max(star.radius, nearest));
    inverse_square = bounded * bounded;
  }
};

/// The light that a random point of a star sends along the path from a vertex, without the inverse square.
VOLRENDER_INLINE Vec3 light_from(Walker& walker, const TracedStar& star, const StarView& view,
                                 const Vertex& vertex, float fraction, float turn) {
  const TraceJob& job = walker.job;
  const float cosine = sqrt(1.0f - view.sine * view.sine);
  const float drop = fraction * view.sine * view.sine / (1.0f + cosine);
  const Vec3 direction = turned(view.direction, drop, turn);
  const Vec3 share = vertex.reflects
                         ? reflectance(job.surface, vertex, direction) * (dot(vertex.normal, direction) / pi)
                         : vertex.albedo * phase(dot(direction, vertex.arriving), job.g);
  if (!(largest(share) > 0.0f) || !(view.distance > 1e-12f)) return Vec3(0.0f);
  const float to_surface = 1.0f - drop - sqrt(max(view.sine * view.sine - drop * (2.0f - drop), 0.0f));
  const Ray ray(vertex.point, direction, job.view.to_voxels);
  return Vec3(star.intensity) * share * (2.0f / (1.0f + cosine)) *
         fly<false>(walker, ray, view.distance * to_surface, Vec3(1.0f)).passed;
}

/// One path's random choices. At its first vertex, which matters most, a pixel's paths share them out evenly.
struct Choices {
  float star, star_fraction, star_turn, fraction, turn;

  VOLRENDER_INLINE static Choices first(std::uint32_t pixel, std::uint32_t path) {
    const auto even = [&](std::uint32_t ratio) {
      return to_fraction(scramble(pixel ^ ratio) + path * ratio);
    };
    return {even(golden_ratio), even(root_two), even(root_three), even(plastic_first), even(plastic_second)};
  }

  VOLRENDER_INLINE static Choices later(Random& random) {
    return {random(), random(), random(), random(), random()};
  }
};

struct PickedStar {
  int index = -1;
  float weight = 0.0f;  ///< The inverse of its chance; 0 if no star lights the vertex
};

VOLRENDER_INLINE PickedStar pick_star(const TraceJob& job, const Vertex& vertex, float fraction) {
  const auto promise = [&](const TracedStar& star) {
    const StarView view(star, vertex.point, job.core_radius);
    return star.brightness * view.inverse_square *
           (vertex.reflects ? max(dot(vertex.normal, view.direction) + view.sine, 0.0f)
                            : phase(dot(view.direction, vertex.arriving), job.g));
  };
  float total = 0.0f;
  VOLRENDER_ROLLED
  for (int i = 0; i < job.star_count; ++i) total += promise(job.stars[i]);
  int index = -1;
  float own = 0.0f;
  float left = fraction * total;
  VOLRENDER_ROLLED
  while (left >= 0.0f && index + 1 < job.star_count) {
    own = promise(job.stars[++index]);
    left -= own;
  }
  return {index, own > 0.0f ? total / own : 0.0f};
}

/// A path's next direction, and what multiplies its light.
struct Turn {
  Vec3 direction;
  Vec3 weight;
};

VOLRENDER_INLINE Turn natural_turn(const TraceJob& job, const Vertex& vertex, const Choices& choices) {
  if (!vertex.reflects)
    return {scattered(vertex.arriving, job.g, choices.fraction, choices.turn), vertex.albedo};
  const Vec3 direction = turned(vertex.normal, 1.0f - sqrt(choices.fraction), choices.turn);
  // Highlights must not make light grow from bounce to bounce.
  return {direction, clamp(reflectance(job.surface, vertex, direction), Vec3(0.0f), Vec3(1.0f))};
}

/// Dust is brightest around a star, so a share of the paths is sent there, evenly in the angle from it.
VOLRENDER_INLINE Turn guided_turn(const TraceJob& job, const Vertex& vertex, const Choices& choices,
                                  const Vec3& to_star) {
  constexpr float share = 0.5f, widest = 1.2f;
  const float fraction = choices.fraction;
  const float half_sine = sinf(0.5f * widest * fraction / share);
  const Vec3 direction =
      fraction < share ? turned(to_star, 2.0f * half_sine * half_sine, choices.turn)
                       : scattered(vertex.arriving, job.g, (fraction - share) / (1.0f - share), choices.turn);
  const float cosine = dot(direction, to_star);
  const Vec3 aside = direction - to_star * cosine;
  const float guided = cosine > cosf(widest) ? inverse_length(aside) / (2.0f * pi * widest) : 0.0f;
  const float natural = phase(dot(direction, vertex.arriving), job.g);
  return {direction, vertex.albedo * (natural / mix(natural, guided, share))};
}

/// A point that fell beside a star by chance would be a bright speck. So where a ray passes near one, it
/// takes a point that is drawn evenly in the angle seen from the star, which cancels the inverse square.
VOLRENDER_INLINE Vec3 light_in_cores(Walker& walker, const Ray& ray) {
  const TraceJob& job = walker.job;
  const float core_squared = job.core_radius * job.core_radius;
  Vec3 light(0.0f);
  VOLRENDER_ROLLED
  for (int i = 0; i < job.star_count; ++i) {
    const TracedStar& star = job.stars[i];
    const float closest = dot(Vec3(star.position) - ray.origin, ray.direction);
    const Vec3 aside = Vec3(star.position) - ray.at(closest);
    const float miss_squared = dot(aside, aside) + 1e-4f;  // A ray through the star stays finite
    if (!(miss_squared < core_squared)) continue;
    const float miss = sqrt(miss_squared), half_chord = sqrt(core_squared - miss_squared);
    const float first = atan(max(-half_chord, -closest) / miss), last = atan(half_chord / miss);
    if (!(first < last)) continue;

    const float along = miss * tanf(mix(first, last, walker.random()));
    const float t = closest + along;
    const Vec3 voxel = ray.voxel_at(t);
    const Vec3 outside = clamp(voxel, Vec3(job.clip.low), Vec3(job.clip.high)) - voxel;
    if (dot(outside, outside) > 0.0f || !survives_planes(job.clip, ray.at(t))) continue;
    const float squared = miss_squared + along * along;
    const float excess = 1.0f / max(squared, star.radius * star.radius) - 1.0f / core_squared;
    const float depth = ln2 * extinction_at(job, voxel) * excess * squared * (last - first) / miss;
    if (!(depth > 0.0f)) continue;

    const Vertex vertex{ray.at(t), ray.direction, Vec3(job.albedo)};
    const Choices choices = Choices::later(walker.random);
    const Vec3 passed = fly<false>(walker, ray, t, Vec3(1.0f)).passed;
    light = light + passed * Vec3(job.reddening) * depth *
                        light_from(walker, star, {star, vertex.point, job.core_radius}, vertex,
                                   choices.star_fraction, choices.star_turn);
  }
  return light;
}

/// A path from the eye, followed one ray at a time.
class Path {
 public:
  VOLRENDER_INLINE Path(const Ray& ray, std::uint32_t pixel, int number)
      : ray_(ray), pixel_(pixel), number_(number) {}

  /// Whether it goes on.
  VOLRENDER_INLINE bool extend(Walker& walker) {
    constexpr int most_scatterings = 4096, guided_scatterings = 3;
    const TraceJob& job = walker.job;
    const Flight flight = fly<true>(walker, ray_, huge, throughput_);
    const bool first = scatterings_++ == 0;
    if (first) alpha = flight.stopped.y;
    // The eye sees the background, not the sky.
    radiance = radiance + flight.stopped * Vec3(job.emission) +
               flight.passed * Vec3(job.sky) * (first ? 0.0f : 1.0f);
    const bool dust = job.matter == Matter::dust;
    if (dust) radiance = radiance + throughput_ * light_in_cores(walker, ray_);
    if (!flight.collides()) return false;

    const Vertex vertex = vertex_of(walker, ray_, flight);
    const Choices choices = first ? Choices::first(pixel_, number_) : Choices::later(walker.random);
    throughput_ = flight.weight();
    Turn turn = natural_turn(job, vertex, choices);
    if (const PickedStar picked = pick_star(job, vertex, choices.star); picked.weight > 0.0f) {
      const TracedStar& star = job.stars[picked.index];
      // Within `core_radius` the inverse square is held level; `light_in_cores` adds the rest.
      const StarView view(star, vertex.point, job.core_radius);
      radiance =
          radiance + throughput_ * (view.inverse_square * picked.weight) *
                         light_from(walker, star, view, vertex, choices.star_fraction, choices.star_turn);
      if (dust && scatterings_ <= guided_scatterings)
        turn = guided_turn(job, vertex, choices, view.direction);
    }
    throughput_ = throughput_ * turn.weight;
    ray_ = Ray(vertex.point, turn.direction, job.view.to_voxels);
    return scatterings_ < most_scatterings && survives(throughput_, dust ? 0.04f : 0.4f, walker.random);
  }

  Vec3 radiance{0.0f};
  float alpha = 0.0f;

 private:
  Ray ray_;
  Vec3 throughput_{1.0f};
  std::uint32_t pixel_;
  int number_;
  int scatterings_ = 0;
};

/// One loop runs over both paths and their rays, so that a thread whose path ends does not wait for the
/// longest in its warp. Paths are added in order, so the sum does not depend on how they are batched.
VOLRENDER_INLINE void run_item(const TraceJob& job, const glm::ivec3& square) {
  const glm::ivec2 at = glm::ivec2(square) * job.square + job.place;
  if (at.x >= job.size.x || at.y >= job.size.y) return;
  const int x = job.origin.x + at.x, y = job.origin.y + at.y;
  const std::uint32_t pixel = scramble(scramble(y) + x);
  const int index = at.y * job.size.x + at.x;
  const auto eye_ray = [&] { return pixel_ray(job.view, to_real(x), to_real(y)); };
  glm::dvec4 total = job.first_path == 0 ? glm::dvec4(0.0) : job.sums[index];

  int number = job.first_path;
  Walker walker{job, Random(pixel, number)};
  Path path(eye_ray(), pixel, number);
  VOLRENDER_ROLLED
  while (number < job.end_path) {
    if (path.extend(walker)) continue;
    const Vec3& light = path.radiance;
    if (is_finite(sum(light))) total += glm::dvec4(light.x, light.y, light.z, path.alpha);
    walker.random = Random(pixel, ++number);
    path = Path(eye_ray(), pixel, number);
  }
  if (job.counts_work) {
    job.pixels[index] = {walker.samples, walker.samples * job.channel_count, 0.0f, 0.0f};
    return;
  }
  job.sums[index] = total;
  const glm::vec4 mean(total / static_cast<double>(job.end_path));
  const int side = job.first_path + job.place.x + job.place.y == 0 ? job.square : 1;
  for (int row = 0; row < min(side, job.size.y - at.y); ++row) {
    for (int column = 0; column < min(side, job.size.x - at.x); ++column) {
      job.pixels[index + row * job.size.x + column] = {mean.x, mean.y, mean.z, saturate(mean.w)};
    }
  }
}

}  // namespace volrender::VOLRENDER_LANES
