// Hit-or-miss morphology: two fetches for each element of a pattern whose width is known only at run time,
// and four pixels for each thread.
#include <cstdint>

#include "tools/unrolling/kernel.cuh"

namespace volrender::loops {
namespace {

constexpr int side = 2048;
constexpr int pixels_per_thread = 4;
constexpr int widest_pattern = 9;
// One texture holds the picture, a margin for the pattern to reach into, and below them the pattern.
constexpr int padded_side = side + widest_pattern;
constexpr int either = 2;  // A pattern element that matches 0 and 1

constexpr int texel(int x, int y) {
  const int random = noise(y * padded_side + x);
  if (y < padded_side) return random % 64 == 0 ? 0 : 1;
  return random % 4 == 0 ? either : 1;
}

constexpr int left_of(int thread) { return thread * pixels_per_thread % side; }
constexpr int row_of(int thread) { return thread * pixels_per_thread / side; }

enum class Logic { rolled, and_operator, multiplication, jump };

__device__ bool matches(const Job& job, int x, int y, int dx, int dy) {
  const int wanted = tex2D<unsigned char>(job.texture, dx + 0.5F, padded_side + dy + 0.5F);
  const int found = tex2D<unsigned char>(job.texture, x + dx + 0.5F, y + dy + 0.5F);
  return ((wanted ^ found) & 1) <= (wanted >> 1);  // Without a branch, so that both are always fetched
}

template <Logic logic>
__device__ int hits(const Job& job, int x, int y) {
  constexpr int factor = logic == Logic::rolled ? 1 : 4;
  int hit = 1;
#pragma unroll 1
  for (int dy = 0; dy < job.count; ++dy) {
#pragma unroll factor
    for (int dx = 0; dx < job.count; ++dx) {
      if constexpr (logic == Logic::and_operator) {
        hit = hit && matches(job, x, y, dx, dy);
      } else if constexpr (logic == Logic::jump) {
        if (!matches(job, x, y, dx, dy)) goto missed;
      } else {
        hit *= matches(job, x, y, dx, dy);
      }
    }
  }
  return hit;
  [[maybe_unused]] missed : return 0;
}

template <Logic logic>
__device__ void transform(const Job& job) {
  const int thread = thread_index();
  int bits = 0;
#pragma unroll 1
  for (int i = 0; i < pixels_per_thread; ++i)
    bits |= hits<logic>(job, left_of(thread) + i, row_of(thread)) << i;
  job.output[thread] = bits;
}

int expected_bits(int thread, int width) {
  int bits = (1 << pixels_per_thread) - 1;
  for (int i = 0; i < pixels_per_thread; ++i) {
    for (int element = 0; element < width * width; ++element) {
      const int dx = element % width, dy = element / width, wanted = texel(dx, padded_side + dy);
      if (wanted != either && wanted != texel(left_of(thread) + i + dx, row_of(thread) + dy))
        bits &= ~(1 << i);
    }
  }
  return bits;
}

Texels picture_and_pattern() {
  return make_texels<std::uint8_t>(1, padded_side, padded_side + widest_pattern,
                                   [](int index) { return texel(index % padded_side, index / padded_side); });
}

}  // namespace

LOOP_KERNEL(morphology_rolled, transform<Logic::rolled>)
LOOP_KERNEL(morphology_and, transform<Logic::and_operator>)
LOOP_KERNEL(morphology_product, transform<Logic::multiplication>)
LOOP_KERNEL(morphology_goto, transform<Logic::jump>)

Experiment hit_or_miss() {
  return {
      "hit_or_miss",
      "4. Hit-or-miss morphology with a 9x9 pattern",
      {{.forms = {{"rolled, multiplication", KERNEL_AND_SYMBOL(morphology_rolled), Operation::table_fetch, 2},
                  {"pragma x4, multiplication", KERNEL_AND_SYMBOL(morphology_product), Operation::table_fetch,
                   2},
                  {"pragma x4, &&", KERNEL_AND_SYMBOL(morphology_and), Operation::table_fetch, 2},
                  {"pragma x4, goto", KERNEL_AND_SYMBOL(morphology_goto), Operation::table_fetch, 2}},
        .job = {.count = widest_pattern},
        .blocks = side * side / pixels_per_thread / block_threads,
        .texels = picture_and_pattern,
        .expected = expected_bits,
        .most_checked_count = widest_pattern - 1}}};
}

}  // namespace volrender::loops
