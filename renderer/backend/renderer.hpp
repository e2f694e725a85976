#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "kernels/pixel_format.hpp"
#include "kernels/ray_state.hpp"
#include "kernels/variant.hpp"
#include "renderer/scene/scene.hpp"
#include "renderer/volume/volume.hpp"

namespace volrender {

enum class Backend { automatic, cuda, cpu };

/// The slices that one of several renderers draws. Each reads only its own and a few beside them.
struct VolumePart {
  int first_slice = 0;
  int end_slice = 0;
  /// These replace each value by its sum, or its lowest, over all parts. Renderers that draw the same scenes
  /// in the same order call them alike.
  std::function<void(std::span<float>)> add_up;
  std::function<void(std::span<double>)> take_lowest;
};

struct RendererOptions {
  Backend backend = Backend::automatic;
  std::optional<std::size_t> memory_limit_bytes;  ///< For the volume and what is derived from it
  std::optional<VolumePart> part;
  std::optional<int> gpu;  ///< Modulo the number of GPUs; it becomes the thread's current one
};

struct DeviceInfo {
  Backend backend = Backend::cpu;  ///< Never `automatic`
  std::string name;                ///< Of the GPU or processor
  std::string driver;              ///< The CUDA driver's version, or the CPU's instruction set and threads
  std::string why_not_cuda;        ///< Set when `automatic` took the CPU
};

struct PixelRegion {
  glm::ivec2 origin{0};  ///< From the top left
  glm::ivec2 size{0};
};

struct DrawOptions {
  Variant variant;
  PixelFormat format = PixelFormat::display;
  /// Threads of a CUDA block, in pixels: whole warps of 8x4, and at most 512 threads. Unset: the default.
  std::optional<glm::ivec2> block;
  /// Draws only this part of the scene's picture; the frame then has the region's size.
  std::optional<PixelRegion> region;
  /// A cudaSurfaceObject_t of the frame's size that takes display pixels in place of the renderer's buffer.
  std::uint64_t cuda_surface = 0;
  /// Allows a rough frame where the exact one takes long. Drawing the same scene again improves it.
  bool progressive = false;
  /// Shows only this level of a multi-resolution nebula, enlarged. 0 is the finest; other scenes ignore it.
  std::optional<int> level;
  /// The `partial` pixels of all parts, joined. They are made into the frame, and no ray is cast.
  std::span<const RayState> joined;
};

std::size_t pixel_bytes(PixelFormat format);

/// Of the CUDA kernel that drew a frame.
struct KernelInfo {
  int registers = 0;
  int local_bytes = 0;
  double occupancy = 0.0;  ///< The share of a multiprocessor's warps that can be resident
};

struct FrameStats {
  Variant variant;          ///< Never `automatic`
  double kernel_ms = 0.0;   ///< All the work that a new camera position needs; by CUDA events on a GPU
  double prepare_ms = 0.0;  ///< Rebuilding what other edits made stale
  bool exact = true;        ///< False while a progressive frame can still improve
  float done = 1.0f;        ///< The share of a traced frame's paths that are in it
  int levels = 0;           ///< Of a multi-resolution nebula
};

/// Draws scenes on one device. It keeps what it derives from a volume and a scene, and rebuilds only what a
/// change makes stale. One thread at a time may use it.
class Renderer {
 public:
  /// Throws an Error if CUDA is asked for and does not work.
  explicit Renderer(const RendererOptions& options = {});
  ~Renderer();
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;

  const DeviceInfo& device() const;

  /// Whether the device has room for all the channels of one time frame, beside what it holds already.
  bool fits_whole(const Volume& volume) const;

  /// Draws a frame of `scene.size` and waits for it. Throws an Error for a variant that the scene lacks.
  FrameStats draw(const std::shared_ptr<const Volume>& volume, const Scene& scene,
                  const DrawOptions& options = {});

  /// Copies the last frame, to host memory or that of its GPU: bytes for `display`, vectors for the other
  /// formats.
  void read(std::span<std::uint8_t> rgba);
  void read(std::span<glm::vec4> pixels);
  void read(std::span<RayState> states);

  /// Unset on the CPU.
  std::optional<KernelInfo> last_kernel() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace volrender
