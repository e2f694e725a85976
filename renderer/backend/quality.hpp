#pragma once

#include <vector>

#include "renderer/backend/renderer.hpp"

namespace volrender {

/// A faster picture has the same quality as the baseline's if they are this near.
inline constexpr double same_quality_db = 50.0;

/// Draws a frame and gives its linear pixels.
std::vector<glm::vec4> linear_frame(Renderer& renderer, const std::shared_ptr<const Volume>& volume,
                                    const Scene& scene, DrawOptions options = {});

/// The PSNR of two linear frames as they are shown, over the pixels that either covers. Infinite if they are
/// equal.
double covered_psnr_db(const Scene& scene, std::vector<glm::vec4> one, std::vector<glm::vec4> other);

}  // namespace volrender
