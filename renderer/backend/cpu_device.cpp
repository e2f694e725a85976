#include <algorithm>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <hwy/targets.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <glm/common.hpp>

#include "kernels/cpu/kernels.hpp"
#include "renderer/backend/device.hpp"
#include "renderer/volume/error.hpp"
#include "renderer/volume/host_memory.hpp"

namespace volrender {
namespace {

const cpu::Kernels& widest_kernels() {
#ifdef __x86_64__
  const auto targets = hwy::SupportedTargets();
  if ((targets & HWY_AVX3) != 0) return cpu::avx512_kernels;
  if ((targets & HWY_AVX2) != 0) return cpu::avx2_kernels;
#endif
  return cpu::scalar_kernels;
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "CPU";
}

template <class Visit>
void each_row(const glm::ivec3& size, const Visit& visit) {
  tbb::parallel_for(0, size.y * std::max(size.z, 1), [&](int row) { visit(row % size.y, row / size.y); });
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(const std::string& why_not_cuda) {
    const int threads = tbb::this_task_arena::max_concurrency();
    info_ = {Backend::cpu, processor_name(), fmt::format("{}, {} threads", kernels_.name, threads),
             why_not_cuda};
    // Gathers take 32-bit offsets.
    traits_ = {.tile = kernels_.tile,
               .has_texture_units = false,
               .largest_texture_side = 1 << 22,
               .largest_texture_bytes = INT_MAX - 8};
  }

  std::size_t free_bytes() const override { return host_memory_bytes(); }

  void clear(void* bytes, std::size_t count) override { std::memset(bytes, 0, count); }

  void upload(void* to, std::span<const std::byte> from) override {
    std::memcpy(to, from.data(), from.size());
  }
  void download(std::span<std::byte> to, const void* from) override {
    std::memcpy(to.data(), from, to.size());
  }

  std::shared_ptr<std::byte[]> allocate_on_host(std::size_t count) override {
    return allocate<std::byte>(count);
  }
  void send(void* to, std::span<const std::byte> from, Reuse) override { upload(to, from); }

  OwnedTexture make_texture(const glm::ivec3& size, TexelFormat format) override {
    const Buffer<std::byte> texels = allocate<std::byte>(count_of(size) * texel_bytes(format));
    return {new Texture{.texels = texels.get(), .size = size, .format = format},
            [texels](const Texture* texture) { delete texture; }};
  }

  void refill(const Texture& texture, const RowWriter& write_row, Reuse) override {
    const std::size_t row_bytes = std::size_t{1} * texture.size.x * texel_bytes(texture.format);
    each_row(texture.size, [&](int y, int z) {
      write_row(y, z, texture.texels + (std::size_t{1} * z * texture.size.y + y) * row_bytes);
    });
  }

  void run(const ItemJob& job) override {
    each_row(extent_of(job), [&](int y, int z) { cpu::run_row(job, y, z); });
  }

  void run(const LaneJob& job) override {
    each_row(extent_of(job), [&](int y, int z) { kernels_.run_row(job, y, z); });
  }

  void run(const Pass& pass, const glm::ivec3& extent) override {
    each_row(extent, [&](int y, int z) { cpu::run_row(pass, extent.x, y, z); });
  }

  void march(const KernelChoice& choice, const MarchParams& params,
             const std::optional<glm::ivec2>&) override {
    // The rays of a patch share most of their voxels, which then stay in the core's cache.
    constexpr int patch = 8 * cpu::tile_alignment;
    const cpu::DrawPixels draw = kernels_.drawer(choice);
    const glm::ivec2 first = first_pixel(params.piece), end = end_pixel(params);
    const glm::ivec2 patches = (end - first + patch - 1) / patch;
    tbb::parallel_for(
        0, patches.x * patches.y,
        [&](int index) {
          const glm::ivec2 low = first + glm::ivec2(index % patches.x, index / patches.x) * patch;
          draw(params, low, glm::min(low + patch, end));
        },
        tbb::simple_partitioner());
  }

  void march_together(const KernelChoice& choice, std::span<const MarchParams> launches,
                      const std::optional<glm::ivec2>& block) override {
    // A tile gathers its neighbours' ray states too, so they must not change meanwhile.
    for (const MarchParams& params : launches) march(choice, params, block);
  }

  std::optional<KernelInfo> last_kernel() const override { return std::nullopt; }

  double timed(const std::function<void()>& start_work) override {
    const auto start = std::chrono::steady_clock::now();
    start_work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  std::shared_ptr<void> allocate_bytes(std::size_t count) override {
    constexpr std::size_t line = 64;
    void* const bytes = std::aligned_alloc(line, (count / line + 1) * line);
    if (bytes == nullptr)
      throw Error(fmt::format("There is not enough memory for {} MiB more.", count >> 20));
    return {bytes, std::free};
  }

  const cpu::Kernels& kernels_ = widest_kernels();
};

}  // namespace

std::unique_ptr<Device> make_cpu_device(const std::string& why_not_cuda) {
  return std::make_unique<CpuDevice>(why_not_cuda);
}

}  // namespace volrender
