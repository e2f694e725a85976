# Sets VOLRENDER_HAS_CUDA and chooses the GPU architectures.
set(VOLRENDER_HAS_CUDA OFF)
if(NOT VOLRENDER_CUDA)
  return()
endif()

find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CMAKE_CUDA_COMPILER)
  message(NOTICE "No CUDA Toolkit was found: this build renders on the CPU only.")
  return()
endif()
execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
if(nvcc_banner MATCHES "release ([0-9.]+)" AND CMAKE_MATCH_1 VERSION_LESS 12)
  message(NOTICE "CUDA ${CMAKE_MATCH_1} has no C++20, which came with 12.0: this build renders on the CPU only.")
  set(CMAKE_CUDA_COMPILER CMAKE_CUDA_COMPILER-NOTFOUND CACHE FILEPATH "" FORCE) # So that a newer one is found later
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${capabilities}")
  string(REPLACE "." "" architectures "${architectures}")
  list(REMOVE_DUPLICATES architectures)
  # The card may be newer or older than the toolkit.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(JOIN known "|" known)
  list(FILTER architectures INCLUDE REGEX "^(${known})$")
  if(NOT architectures)
    set(architectures 75) # Turing; its PTX runs on every later card
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPU architectures to build for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(VOLRENDER_HAS_CUDA ON)
# Debian 12's CMake, 3.25.1, does not yet know this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_STANDARD_REQUIRED ON)
# Without relaxed constexpr, GLM 1.0 compiles to NaN in device code, silently.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=20012;-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
# The program reads its own PTX to show how its kernels were unrolled.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--no-compress>)
