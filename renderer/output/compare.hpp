#pragma once

#include <string>

#include "renderer/output/picture.hpp"

namespace volrender {

/// Colours are compared premultiplied, so that what cannot be seen does not count.
struct Difference {
  static constexpr double least_psnr_db = 45.0;
  static constexpr int far_off = 16;  ///< Of 255
  static constexpr double most_share_far_off = 0.001;

  double psnr_db = 0.0;        ///< Of red, green and blue; infinite if they are equal
  double share_far_off = 0.0;  ///< Of the pixels, those in which a colour or alpha differs by over far_off
  int largest = 0;             ///< Of 255
  Picture picture;             ///< The differences, eight times as bright; red where they are far off

  bool matches() const { return psnr_db >= least_psnr_db && share_far_off <= most_share_far_off; }
  std::string summary() const;
};

/// Throws an Error if the sizes differ.
Difference compare(const Picture& a, const Picture& b);

}  // namespace volrender
