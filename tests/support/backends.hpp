#pragma once

#include <cstdlib>
#include <optional>
#include <ostream>
#include <vector>

#include <gtest/gtest.h>

#include "renderer/backend/quality.hpp"
#include "renderer/volume/error.hpp"

namespace volrender {

inline std::ostream& operator<<(std::ostream& stream, Backend backend) {
  return stream << (backend == Backend::cuda ? "cuda" : "cpu");
}

}  // namespace volrender

namespace volrender::test {

/// Linear pixels.
struct Frame {
  glm::ivec2 size{0};
  std::vector<glm::vec4> pixels;

  const glm::vec4& at(int x, int y) const { return pixels[std::size_t{1} * y * size.x + x]; }
  const glm::vec4& middle() const { return at(size.x / 2, size.y / 2); }
};

/// Derive a suite from this, write it with TEST_P, and end it with VOLRENDER_ON_BOTH_BACKENDS. Without a GPU
/// the CUDA tests skip themselves, unless VOLRENDER_REQUIRE_CUDA is set.
class OnEachBackend : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    try {
      renderer_ = std::make_unique<Renderer>(RendererOptions{.backend = GetParam()});
    } catch (const Error& error) {
      ASSERT_EQ(std::getenv("VOLRENDER_REQUIRE_CUDA"), nullptr) << error.what();
      GTEST_SKIP() << error.what();
    }
  }

  Renderer& renderer() { return *renderer_; }

  Frame draw(const std::shared_ptr<const Volume>& volume, const Scene& scene,
             const DrawOptions& options = {}) {
    return {options.region ? options.region->size : scene.size,
            linear_frame(*renderer_, volume, scene, options)};
  }

  Frame draw(const Volume& volume, const Scene& scene, const DrawOptions& options = {}) {
    return draw(std::make_shared<Volume>(volume), scene, options);
  }

 private:
  std::unique_ptr<Renderer> renderer_;
};

inline const DrawOptions baseline{.variant = {Style::baseline}};

inline double psnr_db(const Scene& scene, const Frame& one, const Frame& other) {
  return covered_psnr_db(scene, one.pixels, other.pixels);
}

}  // namespace volrender::test

#define VOLRENDER_ON_BOTH_BACKENDS(Suite)                                                                   \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(::volrender::Backend::cpu, ::volrender::Backend::cuda), \
                           testing::PrintToStringParamName())
