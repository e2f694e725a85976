cmake_minimum_required(VERSION 3.24)
project(rings LANGUAGES CXX)

set(VOLRENDER_URL "" CACHE STRING "A git URL to build volrender from, in place of an installed one")
if(VOLRENDER_URL)
  include(FetchContent)
  FetchContent_Declare(volrender GIT_REPOSITORY ${VOLRENDER_URL} GIT_TAG main)
  FetchContent_MakeAvailable(volrender)
else()
  find_package(volrender 0.1 REQUIRED)
endif()

add_executable(rings rings.cpp)
target_link_libraries(rings PRIVATE volrender::volrender)
