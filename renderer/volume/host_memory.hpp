#pragma once

#include <unistd.h>

#include <cstddef>

namespace volrender {

inline std::size_t host_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

}  // namespace volrender
