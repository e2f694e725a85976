pkg_check_modules(HWY REQUIRED IMPORTED_TARGET GLOBAL libhwy)

volrender_library(kernels cpu/items.cpp cpu/passes.cpp)
set_source_files_properties(cpu/passes.cpp PROPERTIES COMPILE_OPTIONS -fno-math-errno)
target_compile_options(volrender_kernels PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O3>)

# volrender_cpu_lanes(set name FLAGS...) compiles the marcher for one instruction set.
function(volrender_cpu_lanes set name)
  add_library(volrender_lanes_${set} OBJECT cpu/lanes.cpp)
  target_include_directories(volrender_lanes_${set} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(volrender_lanes_${set} PRIVATE glm::glm PkgConfig::HWY)
  target_compile_definitions(volrender_lanes_${set} PRIVATE VOLRENDER_KERNELS=${set}_kernels
                             VOLRENDER_KERNELS_NAME="${name}")
  target_compile_options(volrender_lanes_${set} PRIVATE -fno-math-errno -ffp-contract=fast ${ARGN})
  target_sources(volrender_kernels PRIVATE $<TARGET_OBJECTS:volrender_lanes_${set}>)
endfunction()

volrender_cpu_lanes(scalar "scalar")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Generic tuning, because tuning for these processors splits or avoids full-width vectors.
  volrender_cpu_lanes(avx2 "AVX2" -DVOLRENDER_SIMD=avx2 -march=haswell -maes -mtune=generic)
  volrender_cpu_lanes(avx512 "AVX-512" -DVOLRENDER_SIMD=avx512 -march=skylake-avx512 -mtune=generic)
  if(VOLRENDER_SANITIZE) # They cannot see into gathers, and take many minutes over flattened code
    target_compile_options(volrender_lanes_avx2 PRIVATE -fno-sanitize=all -g0)
    target_compile_options(volrender_lanes_avx512 PRIVATE -fno-sanitize=all -g0)
  endif()
endif()

if(VOLRENDER_HAS_CUDA)
  set(march_sources cuda/march_plain_light.cu cuda/march_stars.cu cuda/march_others.cu)
  target_sources(volrender_kernels PRIVATE cuda/jobs.cu cuda/passes.cu ${march_sources})
  set_source_files_properties(cuda/passes.cu ${march_sources} PROPERTIES COMPILE_OPTIONS --use_fast_math)
  target_link_libraries(volrender_kernels PUBLIC CUDA::cudart_static)
endif()
