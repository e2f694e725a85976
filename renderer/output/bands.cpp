#include "renderer/output/bands.hpp"

#include <algorithm>

#include <tbb/parallel_for.h>

#include "renderer/output/annotations.hpp"

namespace volrender {
namespace {

int rows_per_band(const Shot& shot) {
  const std::size_t rays_per_row =
      std::size_t{1} * shot.scene.size.x * shot.scene.supersampling * shot.scene.supersampling;
  // Progress is told, and a cancel heard, only between bands.
  const std::size_t band_paths = shot.renderer.device().backend == Backend::cpu ? 1 << 19 : 1 << 27;
  const std::size_t band_rays =
      std::min(shot.options.band_rays, is_traced(shot.scene) ? band_paths / shot.scene.samples : SIZE_MAX);
  return static_cast<int>(std::clamp<std::size_t>(band_rays / rays_per_row, 1, shot.scene.size.y));
}

/// Calls `take` with each band's first row, its size in the finished picture, and what draws its rays.
template <class Take>
void for_each_band(const Shot& shot, PixelFormat format, const Take& take) {
  const glm::ivec2 size = shot.scene.size;
  const int factor = shot.scene.supersampling;
  const int rows = rows_per_band(shot);
  Scene fine = shot.scene;
  fine.size *= factor;
  DrawOptions draw{.variant = shot.options.variant, .format = format, .block = shot.options.block};
  for (int row = 0; row < size.y; row += rows) {
    const glm::ivec2 band(size.x, std::min(rows, size.y - row));
    if (rows < size.y) draw.region = PixelRegion{{0, row * factor}, band * factor};
    take(row, band, [&](auto& rays) {
      if (shot.options.draw_frame)
        return shot.options.draw_frame(fine, draw, std::as_writable_bytes(std::span(rays)));
      shot.renderer.draw(shot.volume, fine, draw);
      shot.renderer.read(rays);
    });
    if (shot.options.progress) shot.options.progress(static_cast<double>(row + band.y) / size.y);
  }
}

/// Calls `store` with each pixel's index and the sum of `load` over the indices of its rays.
template <class Load, class Store>
void sum_rays(const glm::ivec2& size, int factor, const Load& load, const Store& store) {
  const std::size_t width = size.x;
  tbb::parallel_for(std::size_t{0}, static_cast<std::size_t>(size.y), [&](std::size_t y) {
    for (std::size_t x = 0; x < width; ++x) {
      decltype(load(0)) sum(0);
      for (int j = 0; j < factor; ++j) {
        for (int i = 0; i < factor; ++i) sum += load(((y * factor + j) * width + x) * factor + i);
      }
      store(y * width + x, sum);
    }
  });
}

/// Colours are weighted by their alpha, or the background would darken the edges.
void shrink(const Picture& fine, int factor, Picture& picture) {
  const unsigned count = factor * factor;
  const auto load = [rgba = fine.rgba.data()](std::size_t i) {
    const std::uint8_t* ray = rgba + 4 * i;
    return glm::uvec4(ray[0] * ray[3], ray[1] * ray[3], ray[2] * ray[3], ray[3]);
  };
  sum_rays(picture.size, factor, load,
           [count, rgba = picture.rgba.data()](std::size_t i, const glm::uvec4& sum) {
             for (int c = 0; c < 3; ++c) rgba[4 * i + c] = sum.a == 0 ? 0 : (sum[c] + sum.a / 2) / sum.a;
             rgba[4 * i + 3] = (sum.a + count / 2) / count;
           });
}

}  // namespace

void draw_display_bands(const Shot& shot, Picture& band, const std::function<void(const Picture&)>& take) {
  const std::vector<Overlay> overlays = draw_annotations(shot.scene, *shot.volume);
  const int factor = shot.scene.supersampling;
  Picture fine;
  for_each_band(shot, PixelFormat::display, [&](int first_row, const glm::ivec2& size, const auto& draw) {
    band.resize(size);
    if (factor > 1) fine.resize(size * factor);
    draw(factor > 1 ? fine.rgba : band.rgba);
    if (factor > 1) shrink(fine, factor, band);
    blend_overlays(overlays, band, first_row);
    take(band);
  });
}

void draw_linear_bands(const Shot& shot, const std::function<void(std::span<const glm::vec4>)>& take) {
  const int factor = shot.scene.supersampling;
  std::vector<glm::vec4> rays;
  std::vector<glm::vec4> pixels;
  for_each_band(shot, PixelFormat::linear, [&](int /*first_row*/, const glm::ivec2& size, const auto& draw) {
    const std::size_t count = std::size_t{1} * size.x * size.y;
    rays.resize(count * factor * factor);
    draw(rays);
    if (factor == 1) return take(rays);
    pixels.resize(count);
    sum_rays(
        size, factor, [&](std::size_t i) { return rays[i]; },
        [&](std::size_t i, const glm::vec4& sum) { pixels[i] = sum / static_cast<float>(factor * factor); });
    take(pixels);
  });
}

void draw_picture(const Shot& shot, Picture& picture) {
  if (rows_per_band(shot) == shot.scene.size.y)
    return draw_display_bands(shot, picture, [](const Picture&) {});
  picture.resize(shot.scene.size);
  auto end = picture.rgba.begin();
  Picture buffer;
  draw_display_bands(shot, buffer, [&end](const Picture& band) {
    end = std::copy(band.rgba.begin(), band.rgba.end(), end);
  });
}

}  // namespace volrender
