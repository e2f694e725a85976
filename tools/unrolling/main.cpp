#include <getopt.h>

#include <iostream>

#include "renderer/bench/publisher.hpp"
#include "tools/unrolling/runner.hpp"

namespace {

constexpr const char* usage =
    "usage: volrender-loops [--json | --csv] [--report FILE.html]\n"
    "Checks, times and inspects six loops, each written in several ways. Exits 1 on a wrong result.\n";

}  // namespace

int main(int argc, char** argv) {
  int json = 0, csv = 0;
  std::filesystem::path page;
  const option options[] = {{"json", no_argument, &json, 1},
                            {"csv", no_argument, &csv, 1},
                            {"report", required_argument, nullptr, 'r'},
                            {"help", no_argument, nullptr, 'h'},
                            {}};
  int found = 0;
  while ((found = getopt_long(argc, argv, "h", options, nullptr)) == 0 || found == 'r') {
    if (found == 'r') page = optarg;
  }
  if (found != -1 || optind < argc || json + csv > 1) {
    (found == 'h' ? std::cout : std::cerr) << usage;
    return found == 'h' ? 0 : 2;
  }

  try {
    volrender::Publisher publisher(json != 0, csv != 0, page);
    const auto outcome = volrender::loops::run_experiments(volrender::loops::has_gpu());
    publisher.publish(outcome.report, std::cout);
    return outcome.wrong_forms == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "volrender-loops: " << error.what() << "\n";
    return 1;
  }
}
