#include "renderer/io/isolated.hpp"

#include <sys/wait.h>

#include "renderer/volume/error.hpp"
#include "tests/io/samples.hpp"

namespace volrender::test {
namespace {

/// The error of five items, of which the fourth does `trouble`.
std::string error_from(const std::function<void()>& trouble) {
  try {
    io::run_isolated({.count = 5,
                      .run = [&](std::size_t index, const io::Send&) { index == 3 ? trouble() : void(); },
                      .name = [](std::size_t index) { return "item" + std::to_string(index); },
                      .fatal_warnings = {"Bad data"},
                      .most_cpu_seconds = 1},
                     {});
  } catch (const Error& error) {
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a process was left behind";
    return error.what();
  }
  return "no error";
}

TEST(IsolatedWork, NamesTheItemThatThrowsAbortsHangsOrWarns) {
  EXPECT_EQ(error_from([] { std::fputs("harmless\n", stderr); }), "no error");
  EXPECT_EQ(error_from([] { throw Error("the cause"); }), "item3: the cause");
  EXPECT_THAT(error_from(std::abort), HasSubstr("item3: the file is corrupt"));
  EXPECT_THAT(error_from([] {
                for (const volatile bool forever = true; forever;) {
                }
              }),
              HasSubstr("item3: the file is corrupt"));
  EXPECT_EQ(error_from([] { std::fputs("Bad data at 5\n", stderr); }),
            "item3: the data is corrupt: Bad data at 5");
}

}  // namespace
}  // namespace volrender::test
