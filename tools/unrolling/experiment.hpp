#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "renderer/bench/operation.hpp"

namespace volrender::loops {

/// The argument of every kernel here.
struct Job {
  const int* input = nullptr;
  int* output = nullptr;
  cudaTextureObject_t texture = 0;
  int count = 0;  ///< The loop's trips, where they are known only at run time
  int mask = 0;   ///< Wraps an index into the input or the texture
  float factor = 1.0F;
};

/// Point-sampled. With one row it is read by tex1Dfetch, with more by tex2D.
struct Texels {
  cudaChannelFormatDesc format{};
  int width = 0;
  int height = 1;
  std::vector<std::byte> bytes;
};

/// One way to write a loop.
struct Form {
  std::string label;
  void (*kernel)(Job) = nullptr;
  std::string symbol;
  Operation marker = Operation::table_fetch;  ///< Counted in the built code to find copies of the body
  int markers_per_trip = 1;                   ///< In one copy
};

inline constexpr int block_threads = 256;

/// Forms that compute the same thing, the rolled one first.
struct Trial {
  std::string name;
  std::vector<Form> forms;
  Job job;
  int blocks = 0;
  int outputs_per_block = block_threads;
  int input_count = 0;                                 ///< Of noise()
  std::function<Texels()> texels;                      ///< Unset if there is no texture
  std::function<int(int output, int count)> expected;  ///< On the CPU
  int most_checked_count = -1;                         ///< Every count from 0 to this is checked too
  double fetches = 0.0;                                ///< Of a launch, where their rate is the question
};

struct Experiment {
  std::string key;
  std::string title;
  std::vector<Trial> trials;
};

/// From 0 to 2^31 - 1, without a pattern.
constexpr int noise(int index) {
  unsigned bits = (static_cast<unsigned>(index) + 1U) * 0x9e3779b1U;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bU;
  return static_cast<int>((bits ^ (bits >> 13)) >> 1);
}

/// Texels of `channels` numbers each, which `value` gives by their index.
template <class Number, class Function>
Texels make_texels(int channels, int width, int height, Function value) {
  const auto bits = [&](int channel) {
    return channel < channels ? 8 * static_cast<int>(sizeof(Number)) : 0;
  };
  const auto kind =
      std::is_floating_point_v<Number> ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned;
  const int count = channels * width * height;
  Texels texels{{bits(0), bits(1), bits(2), bits(3), kind},
                width,
                height,
                std::vector<std::byte>(count * sizeof(Number))};
  for (int i = 0; i < count; ++i) {
    const auto number = static_cast<Number>(value(i));
    std::memcpy(&texels.bytes[i * sizeof(Number)], &number, sizeof(Number));
  }
  return texels;
}

Experiment star_loop();
Experiment fetch_loop();
Experiment block_minimum();
Experiment hit_or_miss();
Experiment counted_loop();
Experiment warp_sort();

}  // namespace volrender::loops
