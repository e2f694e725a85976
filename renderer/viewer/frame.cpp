#include "renderer/viewer/frame.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>

#include "renderer/scene/color_maps.hpp"
#include "renderer/scene/transfer.hpp"

namespace volrender::viewer {
namespace {

struct Job {
  Renderer& renderer;
  const FrameRequest& request;
  int strips;
  const Progress& progress;

  template <class Element>
  FrameStats draw(DrawOptions options, std::vector<Element>& elements) const {
    const glm::ivec2 size = request.scene.size;
    const std::size_t row = size.x * std::size_t{sizeof(Element) == 1 ? 4 : 1};
    const int height = ((size.y + strips - 1) / strips + 7) / 8 * 8;
    elements.resize(row * size.y);
    FrameStats total;
    for (int top = 0; top < size.y; top += height) {
      const int rows = std::min(height, size.y - top);
      if (strips > 1) {
        progress(static_cast<double>(top) / size.y);
        options.region = PixelRegion{{0, top}, {size.x, rows}};
      }
      FrameStats stats = renderer.draw(request.volume, request.scene, options);
      renderer.read(std::span(elements).subspan(row * top, row * rows));
      stats.kernel_ms += total.kernel_ms;
      stats.prepare_ms += total.prepare_ms;
      total = stats;
    }
    return total;
  }
};

/// Colours `amounts` from 0 to the largest, which it returns.
float paint_heat(const std::vector<float>& amounts, Picture& picture) {
  const Transfer map = heat_map();
  std::array<glm::vec<4, std::uint8_t>, 256> shades{};
  for (std::size_t i = 0; i < shades.size(); ++i) {
    shades[i] = glm::dvec4(evaluate(map, static_cast<double>(i) / 255.0).color * 255.0, 255.0);
  }
  const float peak = *std::ranges::max_element(amounts);
  const float gain = 255.0F / std::max(peak, 1.0F);
  picture.rgba.resize(amounts.size() * 4);
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    std::memcpy(&picture.rgba[i * 4], &shades[static_cast<std::size_t>(amounts[i] * gain)], 4);
  }
  return peak;
}

void draw_difference(const Job& job, DrawOptions options, Frame& frame) {
  std::vector<std::uint8_t> ours;
  std::vector<std::uint8_t> theirs;
  frame.stats = job.draw(options, ours);
  options.variant = job.request.rival;
  job.draw(options, theirs);

  std::vector<float> differences(ours.size() / 4);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    differences[i / 4] = std::max(differences[i / 4], static_cast<float>(std::abs(ours[i] - theirs[i])));
  }
  const auto unequal = std::ranges::count_if(differences, [](float difference) { return difference > 0; });
  frame.peak = paint_heat(differences, frame.picture);
  frame.finding = unequal == 0 ? "The two pictures are identical."
                               : fmt::format("{} of {} pixels differ, by at most {}/255.", unequal,
                                             differences.size(), frame.peak);
}

void draw_samples(const Job& job, DrawOptions options, Frame& frame) {
  std::vector<glm::vec4> work;
  options.format = PixelFormat::work;
  frame.stats = job.draw(options, work);

  std::vector<float> samples(work.size());
  glm::dvec4 sum(0.0);
  for (std::size_t i = 0; i < work.size(); ++i) {
    samples[i] = work[i].x;
    sum += work[i];
  }
  const glm::dvec4 mean = sum / static_cast<double>(work.size());
  frame.peak = paint_heat(samples, frame.picture);
  frame.finding = fmt::format("{:.1f} samples and {:.1f} fetches a pixel on average.", mean.x, mean.y);
}

}  // namespace

Transfer heat_map() { return color_map("inferno"); }

Frame draw_frame(Renderer& renderer, const FrameRequest& request, DrawOptions options, int strips,
                 const Progress& progress) {
  const Job job{renderer, request, strips, progress};
  Frame frame;
  frame.picture.size = request.scene.size;
  if (request.inspection == Inspection::difference) {
    draw_difference(job, options, frame);
  } else if (request.inspection == Inspection::samples) {
    draw_samples(job, options, frame);
  } else if (options.cuda_surface != 0) {
    frame.stats = renderer.draw(request.volume, request.scene, options);
  } else {
    frame.stats = job.draw(options, frame.picture.rgba);
  }
  if (frame.stats.levels > 0) frame.level = options.level;
  return frame;
}

}  // namespace volrender::viewer
