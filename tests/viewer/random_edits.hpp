#pragma once

#include <random>
#include <string>

#include "renderer/viewer/frame.hpp"

namespace volrender::test {

/// A seeded user who changes everything that the window can change, on small volumes of every kind.
class RandomEdits {
 public:
  explicit RandomEdits(unsigned seed, int volume_scale = 1) : random_(seed), volume_scale_(volume_scale) {}

  /// Replaces the volume by a new one, with its first picture.
  void reload(viewer::FrameRequest& request);
  /// Makes one edit, variant swap, resize or reload, and returns its name.
  std::string edit(viewer::FrameRequest& request);

  /// From 0 to `count` - 1.
  int pick(std::size_t count) { return static_cast<int>(random_() % count); }
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  glm::dvec3 within(double low, double high) {
    return {between(low, high), between(low, high), between(low, high)};
  }

 private:
  template <class T>
  Volume blobs(double low, double high);

  std::mt19937 random_;
  int volume_scale_;
};

}  // namespace volrender::test
