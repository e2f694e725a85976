#pragma once

#include <string>

/// Libraries that are slow to start are linked into modules, which are loaded when a file first needs them.
namespace volrender::io {

/// The address of a symbol in volrender-NAME.so. The module stays loaded.
void* module_symbol(const std::string& name, const char* symbol);

}  // namespace volrender::io

/// A pointer to a module's function, which is declared extern "C".
#define VOLRENDER_MODULE_FUNCTION(name, function) \
  reinterpret_cast<decltype(&(function))>(::volrender::io::module_symbol(name, #function))
