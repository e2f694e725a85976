#include "renderer/output/compare.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "renderer/volume/error.hpp"

namespace volrender {

std::string Difference::summary() const {
  return fmt::format("PSNR {:.2f} dB; {:.3f}% of pixels off by over {}/255; largest difference {}/255: {}",
                     psnr_db, 100.0 * share_far_off, far_off, largest, matches() ? "match" : "MISMATCH");
}

Difference compare(const Picture& a, const Picture& b) {
  if (a.size != b.size) {
    throw Error(fmt::format("cannot compare a picture of {}x{} with one of {}x{}", a.size.x, a.size.y,
                            b.size.x, b.size.y));
  }
  Difference difference;
  difference.picture.resize(a.size);
  double squares = 0.0;
  double far_pixels = 0.0;
  for (std::size_t i = 0; i < a.rgba.size(); i += 4) {
    int worst = std::abs(a.rgba[i + 3] - b.rgba[i + 3]);
    for (std::size_t c = i; c < i + 3; ++c) {
      const double error = (a.rgba[c] * a.rgba[i + 3] - b.rgba[c] * b.rgba[i + 3]) / 255.0;
      squares += error * error;
      worst = std::max(worst, static_cast<int>(std::lrint(std::abs(error))));
    }
    const bool far = worst > Difference::far_off;
    far_pixels += far ? 1.0 : 0.0;
    difference.largest = std::max(difference.largest, worst);
    std::uint8_t* shown = &difference.picture.rgba[i];
    shown[0] = far ? 255 : 8 * worst;
    shown[1] = shown[2] = far ? 0 : 8 * worst;
    shown[3] = 255;
  }
  const double count = static_cast<double>(a.size.x) * a.size.y;
  difference.psnr_db = 10.0 * std::log10(3.0 * count * 255.0 * 255.0 / squares);
  difference.share_far_off = far_pixels / count;
  return difference;
}

}  // namespace volrender
