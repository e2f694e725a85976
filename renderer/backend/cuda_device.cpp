#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "kernels/cuda/launch.hpp"
#include "renderer/backend/cuda_texture.hpp"

namespace volrender {
namespace {

using cuda::check;

constexpr glm::ivec2 default_block{16, 8};

cuda::MarchKernel kernel_of(const KernelChoice& choice) {
  if (choice.kind <= Kind::headlit) return cuda::plain_light_kernel(choice);
  return has_all_variants(choice.kind) ? cuda::star_kernel(choice) : cuda::other_kernel(choice);
}

dim3 threads_of(const glm::ivec2& block) {
  const glm::ivec2 tiles = block / cuda::warp_pixels;
  if (tiles.x < 1 || tiles.y < 1 || tiles * cuda::warp_pixels != block ||
      std::int64_t{block.x} * block.y > cuda::most_block_threads) {
    throw Error(fmt::format("A block of {}x{} is not whole warps of 8x4, at most {} threads in all.", block.x,
                            block.y, cuda::most_block_threads));
  }
  return {32, static_cast<unsigned>(tiles.x), static_cast<unsigned>(tiles.y)};
}

int attribute(cudaDeviceAttr name) {
  int device = 0, value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, name, device));
  return value;
}

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    int device = 0, driver = 0;
    check(cudaGetDevice(&device));
    check(cudaDriverGetVersion(&driver));
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    cudaFuncAttributes attributes{};
    if (cudaFuncGetAttributes(&attributes, kernel_of({Kind::unlit, tuned_variant})) != cudaSuccess) {
      throw Error(fmt::format("this build has no code that runs on the {} ({})", properties.name,
                              cudaGetErrorString(cudaGetLastError())));
    }
    info_ = {Backend::cuda, properties.name, fmt::format("CUDA {}.{}", driver / 1000, driver % 1000 / 10)};
    traits_ = {.tile = cuda::warp_pixels,
               .has_texture_units = true,
               .largest_texture_side = std::ranges::min(properties.maxSurface3D)};

    // A pool that keeps freed memory makes the small buffers of an edit cost microseconds.
    cudaMemPoolProps pool_properties{};
    pool_properties.allocType = cudaMemAllocationTypePinned;
    pool_properties.location = {cudaMemLocationTypeDevice, device};
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &pool_properties));
    pool_.reset(pool);
    std::uint64_t kept_bytes = 256 << 20;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }

  std::size_t free_bytes() const override {
    std::size_t free = 0, total = 0;
    check(cudaStreamSynchronize(nullptr));
    check(cudaMemPoolTrimTo(pool_.get(), 0));
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void clear(void* bytes, std::size_t count) override { check(cudaMemsetAsync(bytes, 0, count)); }

  void upload(void* to, std::span<const std::byte> from) override {
    // From pageable memory, this returns once the bytes are staged.
    check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyHostToDevice));
  }

  void download(std::span<std::byte> to, const void* from) override {
    check(cudaMemcpy(to.data(), from, to.size(), cudaMemcpyDefault));
    check(cudaStreamSynchronize(nullptr));  // A copy within the device has not been waited for
  }

  std::shared_ptr<std::byte[]> allocate_on_host(std::size_t count) override {
    void* bytes = nullptr;
    if (cudaMallocHost(&bytes, count) != cudaSuccess) {
      cudaGetLastError();
      return nullptr;
    }
    return {static_cast<std::byte*>(bytes), [](std::byte* unused) {
              cudaStreamSynchronize(nullptr);  // A copy may still read it
              cudaFreeHost(unused);
            }};
  }

  void send(void* to, std::span<const std::byte> from, Reuse reuse) override {
    uploader_.send(to, from, reuse);
  }

  OwnedTexture make_texture(const glm::ivec3& size, TexelFormat format) override {
    return cuda::make_texture(size, format);
  }

  void refill(const Texture& texture, const RowWriter& write_row, Reuse reuse) override {
    uploader_.fill(texture, write_row, reuse);
  }

  void run(const ItemJob& job) override { launch(job); }
  void run(const LaneJob& job) override { launch(job); }
  void run(const Pass& pass, const glm::ivec3& extent) override { launch(pass, extent); }

  void march(const KernelChoice& choice, const MarchParams& params,
             const std::optional<glm::ivec2>& block) override {
    march_on(nullptr, choice, params, block);
  }

  void march_together(const KernelChoice& choice, std::span<const MarchParams> launches,
                      const std::optional<glm::ivec2>& block) override {
    constexpr std::size_t most_streams = 8;
    while (streams_.size() < std::min(launches.size(), most_streams))
      streams_.push_back(cuda::make_stream(cudaStreamDefault));
    for (std::size_t i = 0; i < launches.size(); ++i)
      march_on(streams_[i % most_streams].get(), choice, launches[i], block);
    // Whatever goes on the default stream waits for these streams, and they then wait for it.
    check(cudaEventRecord(barrier_.get()));
  }

  std::optional<KernelInfo> last_kernel() const override {
    if (last_.kernel == nullptr) return std::nullopt;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, last_.kernel));
    const int threads = static_cast<int>(last_.threads.x * last_.threads.y * last_.threads.z);
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, last_.kernel, threads, last_.shared_bytes));
    return KernelInfo{attributes.numRegs, static_cast<int>(attributes.localSizeBytes),
                      1.0 * blocks * threads / attribute(cudaDevAttrMaxThreadsPerMultiProcessor)};
  }

  double timed(const std::function<void()>& start_work) override {
    check(cudaEventRecord(start_.get()));
    start_work();
    check(cudaEventRecord(stop_.get()));
    check(cudaEventSynchronize(stop_.get()));
    float ms = 0.0f;
    check(cudaEventElapsedTime(&ms, start_.get(), stop_.get()));
    return ms;
  }

 private:
  struct Launch {
    cuda::MarchKernel kernel = nullptr;
    dim3 threads;
    std::size_t shared_bytes = 0;
  };

  void march_on(cudaStream_t stream, const KernelChoice& choice, const MarchParams& params,
                const std::optional<glm::ivec2>& block) {
    const glm::ivec2 pixels = block.value_or(default_block);
    const bool keeps_table = cuda::keeps_table(choice.kind, choice.variant.style);
    last_ = {kernel_of(choice), threads_of(pixels),
             keeps_table ? (params.channels[0].table.entry_count + 1) * sizeof(TableEntry) : 0};
    const glm::uvec2 blocks = cuda::march_blocks(params, pixels);
    void* argument = const_cast<MarchParams*>(&params);
    check(cudaLaunchKernel(last_.kernel, {blocks.x, blocks.y}, last_.threads, &argument, last_.shared_bytes,
                           stream));
  }

  static void launch(const auto&... job) {
    cuda::launch(job...);
    check(cudaGetLastError());
  }

  std::shared_ptr<void> allocate_bytes(std::size_t count) override {
    void* bytes = nullptr;
    check(cudaMallocFromPoolAsync(&bytes, count, pool_.get(), nullptr));
    return {bytes, [](void* unused) { cudaFreeAsync(unused, nullptr); }};
  }

  std::unique_ptr<std::remove_pointer_t<cudaMemPool_t>, cuda::Destroy<cudaMemPoolDestroy>> pool_;
  cuda::Uploader uploader_;
  cuda::Event start_ = cuda::make_event();
  cuda::Event stop_ = cuda::make_event();
  cuda::Event barrier_ = cuda::make_event(cudaEventDisableTiming);
  std::vector<cuda::Stream> streams_;
  Launch last_;
};

}  // namespace

std::unique_ptr<Device> make_cuda_device(std::optional<int> gpu) {
  int count = 0, driver = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && gpu) check(cudaSetDevice(*gpu % count));
  if (status == cudaSuccess) return std::make_unique<CudaDevice>();
  cudaGetLastError();
  cudaDriverGetVersion(&driver);
  throw Error(driver == 0 ? "no NVIDIA driver was found" : cudaGetErrorString(status));
}

}  // namespace volrender
