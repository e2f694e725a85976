// A loop over stars, with three table fetches each, inside a march. The renderer's own variants answer the
// question for a tuned marcher; this is the loop alone, and with its count fixed at compile time.
#include <utility>

#include "kernels/variant.hpp"
#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr int table_side = 64;
constexpr int steps = 128;

constexpr int column_of(int thread, int step, int color) {
  return (thread / 8 + step + 21 * color) % table_side;
}
constexpr int texel(int index) { return noise(index) % 16; }

#define ADD_STAR(star)                                                                          \
  light += tex2D<float>(job.texture, column_of(thread, step, 0) + 0.5F, (star) + 0.5F) +        \
           2.0F * tex2D<float>(job.texture, column_of(thread, step, 1) + 0.5F, (star) + 0.5F) + \
           4.0F * tex2D<float>(job.texture, column_of(thread, step, 2) + 0.5F, (star) + 0.5F)

__device__ void add_star(const Job& job, int thread, int step, int star, float& light) { ADD_STAR(star); }

template <int... Copy>
__device__ void add_stars(const Job& job, int thread, int step, int star, float& light,
                          std::integer_sequence<int, Copy...>) {
  (add_star(job, thread, step, star + Copy, light), ...);
}

template <Style style, int fixed_count = 0>
__device__ void march(const Job& job) {
  const int thread = thread_index();
  const int count = fixed_count > 0 ? fixed_count : job.count;
  float light = 0.0F;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    int star = 0;
    if constexpr (style == Style::pragma) {
#pragma unroll 2
      for (; star < count; ++star) ADD_STAR(star);
    } else if constexpr (style != Style::rolled) {
#pragma unroll 1
      for (; star + 2 <= count; star += 2) {
        if constexpr (style == Style::macro) {
          ADD_STAR(star);
          ADD_STAR(star + 1);
        } else if constexpr (style == Style::function) {
          add_star(job, thread, step, star, light);
          add_star(job, thread, step, star + 1, light);
        } else {
          add_stars(job, thread, step, star, light, std::make_integer_sequence<int, 2>());
        }
      }
    }
    if constexpr (style != Style::pragma) {
#pragma unroll 1
      for (; star < count; ++star) ADD_STAR(star);
    }
  }
  job.output[thread] = static_cast<int>(light);
}

int expected_light(int thread, int count) {
  int light = 0;
  for (int step = 0; step < steps; ++step) {
    for (int star = 0; star < count; ++star) {
      for (int color = 0; color < 3; ++color) {
        light += texel(star * table_side + column_of(thread, step, color)) << color;
      }
    }
  }
  return light;
}

}  // namespace

LOOP_KERNEL(stars_rolled, march<Style::rolled>)
LOOP_KERNEL(stars_pragma, march<Style::pragma>)
LOOP_KERNEL(stars_macro, march<Style::macro>)
LOOP_KERNEL(stars_function, march<Style::function>)
LOOP_KERNEL(stars_template, march<Style::templated>)
LOOP_KERNEL(stars_fixed, march<Style::pragma, 2>)

Experiment star_loop() {
  const auto form = [](const char* label, void (*kernel)(Job), const char* symbol) {
    return Form{label, kernel, symbol, Operation::table_fetch, 3};
  };
  Trial many{.name = "16 stars",
             .forms = {form("rolled", KERNEL_AND_SYMBOL(stars_rolled)),
                       form("pragma x2", KERNEL_AND_SYMBOL(stars_pragma)),
                       form("macro x2", KERNEL_AND_SYMBOL(stars_macro)),
                       form("function x2", KERNEL_AND_SYMBOL(stars_function)),
                       form("template x2", KERNEL_AND_SYMBOL(stars_template))},
             .job = {.count = 16},
             .blocks = 2048,
             .texels = [] { return make_texels<float>(1, table_side, 16, texel); },
             .expected = expected_light};
  Trial two = many;
  two.name = "2 stars";
  two.job.count = 2;
  two.forms.push_back(form("count fixed", KERNEL_AND_SYMBOL(stars_fixed)));
  many.most_checked_count = 5;
  for (Trial* trial : {&two, &many})
    trial->fetches = 3.0 * trial->job.count * steps * trial->blocks * block_threads;
  return {"star_loop", "1. Three table fetches for each star, inside a march", {two, many}};
}

}  // namespace volrender::loops
