#include "renderer/backend/quality.hpp"

#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "renderer/backend/display.hpp"

namespace volrender {

std::vector<glm::vec4> linear_frame(Renderer& renderer, const std::shared_ptr<const Volume>& volume,
                                    const Scene& scene, DrawOptions options) {
  options.format = PixelFormat::linear;
  renderer.draw(volume, scene, options);
  const glm::ivec2 size = options.region ? options.region->size : scene.size;
  std::vector<glm::vec4> pixels(std::size_t{1} * size.x * size.y);
  renderer.read(pixels);
  return pixels;
}

double covered_psnr_db(const Scene& scene, std::vector<glm::vec4> one, std::vector<glm::vec4> other) {
  std::size_t covered = 0;
  for (std::size_t i = 0; i < one.size(); ++i) covered += one[i].w > 0.0f || other[i].w > 0.0f ? 1 : 0;
  develop(scene, one);
  develop(scene, other);
  double squares = 0.0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    const glm::dvec3 error = glm::min(glm::vec3(one[i]), 1.0f) - glm::min(glm::vec3(other[i]), 1.0f);
    squares += glm::dot(error, error);
  }
  if (squares == 0.0) return std::numeric_limits<double>::infinity();
  return -10.0 * std::log10(squares / (3.0 * static_cast<double>(covered)));
}

}  // namespace volrender
