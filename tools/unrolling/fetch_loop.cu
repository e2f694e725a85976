// 1000 fetches from a 1D texture, unrolled by 10, as in a test of texture bandwidth.
#include <cstdint>

#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr int trips = 1000;
constexpr int blocks = 1024;
constexpr int stride = blocks * block_threads + 32;

constexpr int number_at(int index) { return noise(index) % 16; }

__device__ int total(unsigned char texel) { return texel; }
__device__ int total(uchar4 texel) { return texel.x + texel.y + texel.z + texel.w; }
__device__ float total(float texel) { return texel; }
__device__ float total(float2 texel) { return texel.x + texel.y; }
__device__ float total(float4 texel) { return texel.x + texel.y + texel.z + texel.w; }

template <class Texel>
__device__ __noinline__ Texel fetch_by_call(cudaTextureObject_t texture, int index) {
  return tex1Dfetch<Texel>(texture, index);
}

template <class Texel, int factor, bool by_call>
__device__ void add_fetches(const Job& job) {
  const int thread = thread_index();
  decltype(total(Texel{})) sum = 0;
#pragma unroll factor
  for (int i = 0; i < trips; ++i) {
    const int index = (thread + i * stride) & job.mask;
    sum += total(by_call ? fetch_by_call<Texel>(job.texture, index) : tex1Dfetch<Texel>(job.texture, index));
  }
  job.output[thread] = static_cast<int>(sum);
}

template <class Number>
Trial trial_of(const std::string& type, int channels, int kibibytes, std::vector<Form> forms) {
  const int width = kibibytes * 1024 / (channels * sizeof(Number));
  const auto expected = [=](int thread, int /*count*/) {
    int sum = 0;
    for (int i = 0; i < trips; ++i) {
      for (int c = 0; c < channels; ++c) sum += number_at(((thread + i * stride) % width) * channels + c);
    }
    return sum;
  };
  const std::string size =
      kibibytes < 1024 ? std::to_string(kibibytes) + " KiB" : std::to_string(kibibytes / 1024) + " MiB";
  return {.name = type + ", " + size,
          .forms = std::move(forms),
          .job = {.mask = width - 1},
          .blocks = blocks,
          .texels = [=] { return make_texels<Number>(channels, width, 1, number_at); },
          .expected = expected,
          .fetches = 1.0 * trips * blocks * block_threads};
}

}  // namespace

#define FETCH_FORMS(name, Texel)                                                                       \
  LOOP_KERNEL(fetch_##name##_rolled, add_fetches<Texel, 1, false>)                                     \
  LOOP_KERNEL(fetch_##name##_pragma, add_fetches<Texel, 10, false>)                                    \
  LOOP_KERNEL(fetch_##name##_call_rolled, add_fetches<Texel, 1, true>)                                 \
  LOOP_KERNEL(fetch_##name##_call_pragma, add_fetches<Texel, 10, true>)                                \
  static std::vector<Form> name##_forms() {                                                            \
    return {{"rolled", KERNEL_AND_SYMBOL(fetch_##name##_rolled)},                                      \
            {"pragma x10", KERNEL_AND_SYMBOL(fetch_##name##_pragma)},                                  \
            {"noinline, rolled", KERNEL_AND_SYMBOL(fetch_##name##_call_rolled), Operation::call},      \
            {"noinline, pragma x10", KERNEL_AND_SYMBOL(fetch_##name##_call_pragma), Operation::call}}; \
  }
FETCH_FORMS(uchar, unsigned char)
FETCH_FORMS(uchar4, uchar4)
FETCH_FORMS(float, float)
FETCH_FORMS(float2, float2)
FETCH_FORMS(float4, float4)

Experiment fetch_loop() {
  constexpr int cached = 16, uncached = 128 * 1024;  // KiB
  return {"fetch_loop",
          "2. 1000 fetches from a 1D texture",
          {trial_of<std::uint8_t>("uchar", 1, cached, uchar_forms()),
           trial_of<std::uint8_t>("uchar4", 4, cached, uchar4_forms()),
           trial_of<float>("float", 1, cached, float_forms()),
           trial_of<float>("float2", 2, cached, float2_forms()),
           trial_of<float>("float4", 4, cached, float4_forms()),
           trial_of<float>("float", 1, uncached, float_forms()),
           trial_of<float>("float4", 4, uncached, float4_forms())}};
}

}  // namespace volrender::loops
