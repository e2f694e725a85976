#include "renderer/io/module.hpp"

#include <dlfcn.h>

#include "renderer/io/fail.hpp"

namespace volrender::io {

void* module_symbol(const std::string& name, const char* symbol) {
  // The module is on this binary's own search path, which dlopen ignores once a sanitizer has wrapped it.
  void* handle = dlmopen(LM_ID_BASE, fmt::format("volrender-{}.so", name).c_str(), RTLD_LAZY);
  void* address = handle != nullptr ? dlsym(handle, symbol) : nullptr;
  if (address == nullptr) fail("a part of volrender is missing ({}); install it again", dlerror());
  return address;
}

}  // namespace volrender::io
