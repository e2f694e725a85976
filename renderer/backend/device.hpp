#pragma once

#include <functional>
#include <memory>
#include <span>

#include "kernels/jobs.hpp"
#include "kernels/passes/launch.hpp"
#include "renderer/backend/renderer.hpp"

namespace volrender {

template <class T>
using Buffer = std::shared_ptr<T[]>;  ///< In a device's memory
using OwnedTexture = std::shared_ptr<const Texture>;

/// Writes row `y` of slice `z` to `texels`. It is called from several threads.
using RowWriter = std::function<void(int y, int z, std::byte* texels)>;

/// When a texture or buffer that kernels have read may be overwritten.
enum class Reuse {
  after_all_work,
  beside_latest_work,  ///< Nothing that was asked for since the fill before this one reads it
};

struct DeviceTraits {
  glm::ivec2 tile{1};  ///< The pixels that march together
  bool has_texture_units = false;
  int largest_texture_side = 0;
  std::size_t largest_texture_bytes = SIZE_MAX;
};

/// Memory and kernels of a GPU or of the CPU. Work runs in the order that it was asked for, perhaps later.
class Device {
 public:
  Device() = default;
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  const DeviceTraits& traits() const { return traits_; }
  virtual std::size_t free_bytes() const = 0;

  template <class T>
  Buffer<T> allocate(std::size_t count) {
    const std::shared_ptr<void> bytes = allocate_bytes(count * sizeof(T));
    return {bytes, static_cast<T*>(bytes.get())};
  }

  template <class T>
  Buffer<T> copy_of(const std::vector<T>& values) {
    Buffer<T> buffer = allocate<T>(values.size());
    upload(buffer.get(), std::as_bytes(std::span(values)));
    return buffer;
  }

  virtual void clear(void* bytes, std::size_t count) = 0;
  virtual void upload(void* to, std::span<const std::byte> from) = 0;
  virtual void download(std::span<std::byte> to, const void* from) = 0;

  /// Memory to `send` from; null if there is not enough.
  virtual std::shared_ptr<std::byte[]> allocate_on_host(std::size_t count) = 0;
  /// An upload that neither the host nor earlier kernels wait for. It counts as a fill.
  virtual void send(void* to, std::span<const std::byte> from, Reuse reuse) = 0;

  /// A size with z = 0 makes a 2D table.
  virtual OwnedTexture make_texture(const glm::ivec3& size, TexelFormat format) = 0;
  virtual void refill(const Texture& texture, const RowWriter& write_row, Reuse reuse) = 0;
  void fill(const Texture& texture, const RowWriter& write_row) {
    refill(texture, write_row, Reuse::after_all_work);
  }

  /// A texture of tightly packed texels.
  OwnedTexture texture_of(const glm::ivec3& size, TexelFormat format, const void* texels);

  virtual void run(const ItemJob& job) = 0;
  virtual void run(const LaneJob& job) = 0;
  virtual void run(const Pass& pass, const glm::ivec3& extent) = 0;
  virtual void march(const KernelChoice& choice, const MarchParams& params,
                     const std::optional<glm::ivec2>& block) = 0;
  /// Launches that write different pixels, in any order or all at once.
  virtual void march_together(const KernelChoice& choice, std::span<const MarchParams> launches,
                              const std::optional<glm::ivec2>& block) = 0;
  virtual std::optional<KernelInfo> last_kernel() const = 0;

  /// Waits for the work that `start_work` asks for, and gives the device's time for it in milliseconds.
  virtual double timed(const std::function<void()>& start_work) = 0;

 protected:
  virtual std::shared_ptr<void> allocate_bytes(std::size_t count) = 0;

  DeviceInfo info_;
  DeviceTraits traits_;
};

std::unique_ptr<Device> make_cpu_device(const std::string& why_not_cuda);

/// Throws an Error that says why, if CUDA does not work.
std::unique_ptr<Device> make_cuda_device(std::optional<int> gpu);

std::unique_ptr<Device> make_device(Backend backend, std::optional<int> gpu);

inline std::size_t count_of(const glm::ivec3& size) {
  return std::size_t{1} * size.x * size.y * (size.z > 0 ? size.z : 1);
}

}  // namespace volrender
