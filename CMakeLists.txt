cmake_minimum_required(VERSION 3.24)
project(volrender VERSION 0.1.0 DESCRIPTION "A fast volume ray caster" LANGUAGES C CXX)

option(VOLRENDER_CUDA "Build the CUDA back end if a CUDA Toolkit is found" ON)
option(VOLRENDER_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VOLRENDER_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Compiler.cmake)
include(cmake/Cuda.cmake)
include(cmake/Embed.cmake)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(kernels)
# Each part uses only those before it.
foreach(part volume io scene backend output bench viewer cli)
  add_subdirectory(renderer/${part})
endforeach()
add_subdirectory(tools)

if(VOLRENDER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
