#include <csignal>
#include <iostream>
#include <new>

#include "renderer/cli/commands.hpp"

int main(int argc, char** argv) {
  // A limit on file size is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::optional<volrender::Options> options = volrender::parse_options(argc, argv);
    const bool passed = !options || volrender::run_commands(*options);
    if (!std::cout.flush()) throw volrender::Error("cannot write to standard output");
    return passed ? 0 : 1;
  } catch (const volrender::UsageError& error) {
    std::cerr << "volrender: " << error.what() << " (see --help)\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << "volrender: out of memory; try a smaller --size, or --memory-limit\n";
  } catch (const std::exception& error) {
    std::cerr << "volrender: " << error.what() << "\n";
  }
  return 1;
}
