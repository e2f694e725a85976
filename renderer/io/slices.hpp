#pragma once

#include <functional>

#include "renderer/io/layout.hpp"

/// Volumes that are stored as many 2D images.
namespace volrender::io {

struct SliceFormat {
  int width = 0;
  int height = 0;
  int samples = 1;  ///< Of each pixel; they become channels
  VoxelType type = VoxelType::uint8;
  bool color = false;  ///< The samples are red, green, blue and perhaps alpha

  std::size_t pixels() const { return std::size_t{1} * width * height; }
  bool operator==(const SliceFormat&) const = default;
};

/// Where one image goes: rows from the top, and its samples `sample_bytes` apart.
struct SliceTarget {
  std::byte* first_sample = nullptr;
  std::size_t sample_bytes = 0;
};

/// Refuses an image that differs from the first of its stack.
void require_format(const SliceFormat& format, const SliceFormat& first);

/// Refuses, before anything is allocated, an image that its file is too small for with any compression.
void require_plausible(const SliceFormat& format, std::size_t stored_bytes);

/// The layout of images that follow each other along `across`, whose channels exclude the images' samples.
Layout stack_layout(const SliceFormat& format, const Shape& across);

/// Decodes one image. Each is used by one thread, so it can keep a file open.
using SliceReader = std::function<void(std::size_t index, const SliceTarget& target)>;

/// Decodes the images of a stack_layout on all cores.
Volume read_slices(const Layout& layout, const SliceFormat& format,
                   const std::function<SliceReader()>& make_reader, const Progress& progress);

}  // namespace volrender::io
