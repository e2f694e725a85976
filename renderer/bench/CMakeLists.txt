# Timing, reports and the reading of built code, which know nothing of the renderer.
volrender_library(measure listing.cpp loops.cpp publisher.cpp report.cpp report_html.cpp report_json.cpp timing.cpp)
target_link_libraries(volrender_measure PRIVATE volrender_output nlohmann_json::nlohmann_json)
set(compilers "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
if(VOLRENDER_HAS_CUDA)
  string(APPEND compilers ", nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
  target_sources(volrender_measure PRIVATE gpu.cpp texture_limit.cu)
  target_link_libraries(volrender_measure PUBLIC CUDA::cudart_static)
endif()

volrender_library(bench bench.cpp comparison.cpp orbit.cpp proof.cpp regression.cpp sweeps.cpp tuner.cpp tuning.cpp)
target_link_libraries(volrender_bench PUBLIC volrender_measure volrender_output
                      PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

set_property(SOURCE report.cpp PROPERTY COMPILE_DEFINITIONS VOLRENDER_COMPILERS="${compilers}")
set_property(SOURCE report.cpp tuning.cpp APPEND PROPERTY COMPILE_DEFINITIONS VOLRENDER_VERSION="${PROJECT_VERSION}")
# These handle a few rows, so optimising them only slows the build.
set_property(SOURCE bench.cpp proof.cpp regression.cpp report.cpp report_html.cpp report_json.cpp sweeps.cpp tuner.cpp
             tuning.cpp PROPERTY COMPILE_OPTIONS -O0)
