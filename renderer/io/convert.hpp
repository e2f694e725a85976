#pragma once

#include <cstddef>
#include <functional>

#include "renderer/io/layout.hpp"

namespace volrender::io {

/// Reverses the bytes of each value of `width` bytes.
void swap_bytes(std::byte* values, std::size_t size, std::size_t width);

/// Inverts the highest bit of each big-endian value of `width` bytes.
void flip_signs(std::byte* values, std::size_t size, std::size_t width);

/// Copies every `stride`th value of `width` bytes, `count` in all.
void gather(const std::byte* source, std::size_t stride, std::byte* destination, std::size_t count,
            std::size_t width);

/// Turns `count` 16-bit floats at the start of `values` into float32, in place.
void widen_half_floats(std::byte* values, std::size_t count);

/// Whether values stored in `order` already lie as a Volume keeps them.
bool is_planar(const Volume& volume, const AxisOrder& order);

/// Fills `voxels` from values of `width` bytes that `read_next` gives in `order`, a small part at a time.
void reorder(const Volume& volume, const AxisOrder& order, std::size_t width, std::byte* voxels,
             const std::function<void(std::byte* destination, std::size_t size)>& read_next);

}  // namespace volrender::io
