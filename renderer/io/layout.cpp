#include "renderer/io/layout.hpp"

#include <algorithm>
#include <cmath>

#include <tbb/parallel_for.h>

#include "renderer/io/convert.hpp"
#include "renderer/io/fail.hpp"
#include "renderer/io/progress.hpp"
#include "renderer/io/stream.hpp"
#include "renderer/io/text_values.hpp"

namespace volrender::io {
namespace {

/// Small enough to be still in the cache when its bytes are swapped.
constexpr std::size_t chunk_bytes = std::size_t{1} << 19;

std::size_t stored_width(const Layout& layout) {
  return layout.half_floats ? 2 : size_of(layout.volume.type);
}

std::size_t share_bytes(const Layout& layout) {
  return layout.volume.value_count() / layout.files.size() * stored_width(layout);
}

std::size_t offset_after_lines(const File& file, std::size_t offset, std::size_t lines) {
  if (lines == 0) return offset;
  const auto mapped = file.map();
  const std::string_view text(reinterpret_cast<const char*>(mapped.get()), file.size());
  for (std::size_t line = 0; line < lines; ++line) {
    offset = text.find('\n', offset) + 1;
    if (offset == 0) fail("the file ends within the {} lines that its header says to skip", lines);
  }
  return offset;
}

/// One file's share of the values, to be read in order. Making it checks that the file can hold them.
class Share {
 public:
  Share(const Layout& layout, const fs::path& path)
      : layout_(layout), file_(path), offset_(offset_after_lines(file_, layout.offset, layout.skip_lines)) {
    const std::size_t present = file_.size() - std::min(offset_, file_.size());
    if (layout.encoding == Encoding::raw) {
      skip_ = bytes_to_skip(present);
      check_size(offset_ + skip_, file_.size());
      offset_ += skip_;
    } else if (layout.encoding == Encoding::deflate) {
      constexpr std::size_t best_ratio = 1032;
      if (share_bytes(layout) / best_ratio > present) fail_size(0, present, "of compressed data");
    } else if (share_bytes(layout) / stored_width(layout) > present / 2 + 1) {
      fail_size(0, present, "of text");
    }
  }

  /// Null unless the stored bytes are aligned, native values.
  std::shared_ptr<const std::byte> map() const {
    const std::size_t width = stored_width(layout_);
    const bool native = (!layout_.big_endian || width == 1) && !layout_.flip_sign && !layout_.half_floats;
    if (layout_.encoding != Encoding::raw || offset_ % width != 0 || !native) return {};
    return file_.map(offset_);
  }

  /// The bytes after the last value, where that is known before reading.
  std::size_t surplus() const {
    return layout_.encoding == Encoding::raw ? file_.size() - offset_ - share_bytes(layout_) : 0;
  }

  /// Gives the next values in native byte order.
  void read(std::byte* destination, std::size_t size, ProgressCounter& progress) {
    const std::size_t chunks = (size + chunk_bytes - 1) / chunk_bytes;
    const auto read_chunk = [&](std::size_t chunk) {
      const std::size_t start = chunk * chunk_bytes;
      const std::size_t count = std::min(chunk_bytes, size - start);
      decode(done_ + start, destination + start, count);
      if (layout_.flip_sign) flip_signs(destination + start, count, stored_width(layout_));
      if (layout_.big_endian && !text_) swap_bytes(destination + start, count, stored_width(layout_));
      progress.add(count);
    };
    if (layout_.encoding == Encoding::raw) {
      tbb::parallel_for(std::size_t{0}, chunks, read_chunk);
    } else {
      if (done_ == 0) open_decoder();
      for (std::size_t chunk = 0; chunk < chunks; ++chunk) read_chunk(chunk);
    }
    done_ += size;
    if (done_ < share_bytes(layout_)) return;
    if (stream_) check_size(skip_, skip_ + done_ + stream_->finish());
    if (text_ && layout_.surplus != Surplus::expected && !text_->at_end())
      fail("the text has more numbers than the header says");
  }

 private:
  std::size_t bytes_to_skip(std::size_t present) const {
    return layout_.at_end ? present - std::min(present, share_bytes(layout_)) : layout_.skip_bytes;
  }

  void open_decoder() {
    if (layout_.encoding == Encoding::text) {
      text_ = std::make_unique<TextValues>(file_, offset_ + layout_.skip_bytes);
      return;
    }
    skip_ = bytes_to_skip(layout_.at_end ? Stream(file_, offset_, true).finish() : 0);
    stream_ = std::make_unique<Stream>(file_, offset_, true);
    const std::size_t skipped = stream_->skip(skip_);
    if (skipped < skip_) check_size(skip_, skipped);
  }

  void decode(std::size_t position, std::byte* destination, std::size_t size) {
    if (text_) {
      text_->read(layout_.volume.type, destination, size / stored_width(layout_));
    } else if (stream_) {
      const std::size_t got = stream_->read(destination, size);
      if (got < size) check_size(skip_, skip_ + position + got);
    } else {
      file_.read(offset_ + position, destination, size);
    }
  }

  void check_size(std::size_t before, std::size_t present) const {
    const std::size_t needed = share_bytes(layout_);
    const bool exact = layout_.surplus == Surplus::refused || (stream_ && layout_.surplus == Surplus::noted);
    if (present >= before && (exact ? present - before == needed : present - before >= needed)) return;
    fail_size(before, present, stream_ ? "once inflated" : "");
  }

  [[noreturn]] void fail_size(std::size_t before, std::size_t present, std::string_view kind) const {
    const Volume& volume = layout_.volume;
    const long long volumes = 1LL * volume.channels * volume.frames;
    fail(
        "{}x{}x{}{} {} voxels need {} bytes{}, but the file has {}{}{}; check the dimensions and type, and "
        "that the file is complete",
        volume.dims.x, volume.dims.y, volume.dims.z, volumes > 1 ? fmt::format("x{}", volumes) : "",
        name_of(volume.type), share_bytes(layout_),
        before > 0 ? fmt::format(" ({} with the header)", before + share_bytes(layout_)) : "", present,
        kind.empty() ? "" : " ", kind);
  }

  const Layout& layout_;
  File file_;
  std::size_t offset_;
  std::size_t skip_ = 0;
  std::size_t done_ = 0;
  std::unique_ptr<Stream> stream_;
  std::unique_ptr<TextValues> text_;
};

/// Names the file in an error, where the user cannot tell which one is meant.
template <class Action>
void with_file(const Layout& layout, std::size_t index, Action action) {
  in_file(layout.files.size() > 1 || layout.detached ? layout.files[index] : fs::path(), action);
}

void read_in_order(const Layout& layout, std::byte* voxels, ProgressCounter& progress) {
  const std::size_t size = share_bytes(layout);
  tbb::parallel_for(std::size_t{0}, layout.files.size(), [&](std::size_t index) {
    with_file(layout, index,
              [&] { Share(layout, layout.files[index]).read(voxels + index * size, size, progress); });
  });
}

void read_reordered(const Layout& layout, std::byte* voxels, ProgressCounter& progress) {
  std::optional<Share> share;
  std::size_t position = 0;
  const std::size_t each = share_bytes(layout);
  reorder(layout.volume, layout.order, stored_width(layout), voxels, [&](std::byte* next, std::size_t size) {
    while (size > 0) {
      const std::size_t count = std::min(size, each - position % each);
      with_file(layout, position / each, [&] {
        if (position % each == 0) share.emplace(layout, layout.files[position / each]);
        share->read(next, count, progress);
      });
      position += count;
      next += count;
      size -= count;
    }
  });
}

}  // namespace

Volume read_voxels(const Layout& layout, const Progress& progress) {
  Volume volume = layout.volume;
  check_shape(volume);
  if (layout.files.empty() || volume.value_count() % layout.files.size() != 0) {
    fail("the voxels cannot be shared equally among the {} data files named", layout.files.size());
  }
  const bool in_order = is_planar(volume, layout.order);
  for (std::size_t index = 0; index < layout.files.size(); ++index) {
    with_file(layout, index, [&] {
      const Share share(layout, layout.files[index]);
      if (in_order && layout.files.size() == 1) volume.voxels = share.map();
      constexpr std::size_t line_break = 2;
      if (index == 0 && layout.surplus == Surplus::noted && share.surplus() > line_break) {
        volume.notes.push_back(
            fmt::format("{} bytes after the last voxel were ignored; check the header's sizes and type",
                        share.surplus()));
      }
    });
  }
  if (volume.voxels) return volume;

  const auto voxels = allocate(volume.size_bytes());
  ProgressCounter counter(progress, share_bytes(layout) * layout.files.size());
  (in_order ? read_in_order : read_reordered)(layout, voxels.get(), counter);
  if (layout.half_floats) widen_half_floats(voxels.get(), volume.value_count());
  volume.voxels = voxels;
  return volume;
}

Layout layout_after(const fs::path& path, bool gzipped, std::size_t header_bytes) {
  return {
      .files = {path}, .encoding = gzipped ? Encoding::deflate : Encoding::raw, .skip_bytes = header_bytes};
}

void set_shape(Layout& layout, const Shape& shape) {
  std::array extents{1, 1, 1, 1, 1};
  layout.order = planar;
  auto* next = layout.order.begin();
  for (const auto& [axis, extent] : shape) {
    auto* place = std::find(next, layout.order.end(), axis);
    if (place == layout.order.end()) fail("it has more axes than space, channels and time");
    std::iter_swap(next++, place);
    extents[static_cast<int>(axis)] = checked_extent(extent);
  }
  layout.volume.dims = {extents[0], extents[1], extents[2]};
  layout.volume.channels = extents[3];
  layout.volume.frames = extents[4];
}

Shape guess_shape(const std::vector<long long>& extents) {
  constexpr long long most_channels = 4;
  std::vector<long long> kept = extents;
  for (std::size_t i = kept.size(); i-- > 0 && kept.size() > 3;) {
    if (kept[i] == 1) kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (kept.size() > planar.size()) fail("it has {} axes, but space, channels and time make 5", kept.size());
  std::vector<Axis> axes{Axis::x, Axis::y, Axis::z, Axis::frame};
  const auto is_short = [&](std::size_t i) { return kept.size() > 3 && kept[i] <= most_channels; };
  const int channel = is_short(0) ? 0 : is_short(3) ? 3 : is_short(2) ? 2 : kept.size() == 5 ? 3 : 4;
  axes.insert(axes.begin() + channel, Axis::channel);
  Shape shape;
  for (std::size_t i = 0; i < kept.size(); ++i) shape.emplace_back(axes[i], kept[i]);
  return shape;
}

int checked_extent(long long extent) {
  constexpr int most = 1 << 30;
  if (extent < 1 || extent > most) fail("an axis has the size {}, but must have 1 to {}", extent, most);
  return static_cast<int>(extent);
}

void check_shape(const Volume& volume) {
  auto bytes = static_cast<double>(size_of(volume.type));
  for (const int extent : {volume.dims.x, volume.dims.y, volume.dims.z, volume.channels, volume.frames}) {
    bytes *= checked_extent(extent);
  }
  if (bytes > std::ldexp(1.0, 46)) {
    fail("{}x{}x{} voxels would take {:.3g} bytes, which is past the limit of 64 TiB; check the dimensions",
         volume.dims.x, volume.dims.y, volume.dims.z, bytes);
  }
  if (volume.dims.z == 1) {
    fail(
        "this is a single 2D image of {}x{}, not a volume; give a stack, or the folder that "
        "holds all the slices",
        volume.dims.x, volume.dims.y);
  }
}

}  // namespace volrender::io
