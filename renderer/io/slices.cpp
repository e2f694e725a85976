#include "renderer/io/slices.hpp"

#include <algorithm>
#include <cstring>

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "renderer/io/fail.hpp"
#include "renderer/io/progress.hpp"
#include "renderer/io/space.hpp"

namespace volrender::io {
namespace {

std::string describe(const SliceFormat& format) {
  return fmt::format("{}x{} {}{}", format.width, format.height, name_of(format.type),
                     format.samples > 1 ? fmt::format(" with {} samples", format.samples) : "");
}

/// Many programs save grey slices as colour.
void merge_equal_colors(Volume& volume) {
  const std::size_t size = volume.field().count() * size_of(volume.type);
  if (volume.frames > 1 || std::memcmp(volume.field(0).voxels, volume.field(1).voxels, 2 * size) != 0) return;
  volume.channels = 1;
  volume.channel_names.clear();
}

}  // namespace

void require_format(const SliceFormat& format, const SliceFormat& first) {
  if (format != first)
    fail("an image is {}, but the first of the stack is {}", describe(format), describe(first));
}

void require_plausible(const SliceFormat& format, std::size_t stored_bytes) {
  constexpr double best_ratio = 50'000.0;
  if (static_cast<double>(format.pixels()) * format.samples >
      best_ratio * static_cast<double>(stored_bytes)) {
    fail("an image claims to be {}, but has only {} bytes of data", describe(format), stored_bytes);
  }
}

Layout stack_layout(const SliceFormat& format, const Shape& across) {
  Shape shape{{Axis::x, format.width}, {Axis::y, format.height}};
  shape.insert(shape.end(), across.begin(), across.end());
  Layout layout;
  set_shape(layout, shape);
  layout.volume.type = format.type;
  layout.volume.channels = checked_extent(1LL * layout.volume.channels * format.samples);
  if (format.color && layout.volume.channels == format.samples) {
    layout.volume.channel_names = color_names(format.samples);
  }
  return layout;
}

Volume read_slices(const Layout& layout, const SliceFormat& format,
                   const std::function<SliceReader()>& make_reader, const Progress& progress) {
  Volume volume = layout.volume;
  check_shape(volume);
  const auto voxels = allocate(volume.size_bytes());
  const std::size_t slice_bytes = format.pixels() * size_of(format.type);
  const std::size_t field_bytes = slice_bytes * volume.dims.z;
  const std::array extents{1, 1, volume.dims.z, volume.channels / format.samples, volume.frames};
  const std::array<std::size_t, 5> strides{0, 0, slice_bytes, field_bytes * format.samples,
                                           field_bytes * volume.channels};
  const std::size_t count = volume.size_bytes() / slice_bytes / format.samples;
  ProgressCounter counter(progress, count);
  tbb::enumerable_thread_specific<SliceReader> readers(make_reader);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
    std::size_t offset = 0;
    std::size_t rest = index;
    for (const Axis axis : layout.order) {
      offset += rest % extents[static_cast<int>(axis)] * strides[static_cast<int>(axis)];
      rest /= extents[static_cast<int>(axis)];
    }
    readers.local()(index, {voxels.get() + offset, field_bytes});
    counter.add(1);
  });
  volume.voxels = voxels;
  if (format.color && volume.channels == format.samples) merge_equal_colors(volume);
  return volume;
}

}  // namespace volrender::io
