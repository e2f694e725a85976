# volrender_embed(target function file) defines `std::span<const std::uint8_t> function()`, which returns the
# file's bytes. `function` has its namespace, as in volrender::viewer::icon_font.
function(volrender_embed target function file)
  string(REGEX MATCH "(.*)::(.*)" matched ${function})
  set(scope ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [=[
#include <cstdint>
#include <span>
asm(R"asm(.pushsection .rodata
@name@_begin: .incbin "@file@"
@name@_end:
.popsection)asm");
extern "C" __attribute__((visibility("hidden"))) const std::uint8_t @name@_begin[], @name@_end[];
namespace @scope@ {
std::span<const std::uint8_t> @name@() { return {@name@_begin, @name@_end}; }
}
]=])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
endfunction()
