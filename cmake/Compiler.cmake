# Language settings and warnings that every target shares.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${VOLRENDER_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The parts also go into the shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# lib/ has the modules, and the libraries that tools/bundle puts there. Only the older kind of search path also serves
# their own dependencies.
set(CMAKE_BUILD_RPATH "$ORIGIN/lib" ${PROJECT_BINARY_DIR}/lib)
add_link_options($<HOST_LINK:LINKER:--disable-new-dtags>)
# Targets with loops over voxels or pixels ask for -O3 themselves; it only slows the others' build.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# A project that fetches this one often has no build type, and an unoptimised marcher is of no use.
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")

if(VOLRENDER_SANITIZE)
  set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-g1;-fno-omit-frame-pointer>")
  add_link_options("$<HOST_LINK:${sanitizers}>")
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)

# volrender_library(part SOURCES...) makes the static library volrender_<part>.
function(volrender_library part)
  add_library(volrender_${part} STATIC ${ARGN})
  target_include_directories(volrender_${part} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(volrender_${part} PUBLIC glm::glm PRIVATE fmt::fmt TBB::tbb)
  target_compile_definitions(volrender_${part} PUBLIC VOLRENDER_HAS_CUDA=$<BOOL:${VOLRENDER_HAS_CUDA}>)
endfunction()
