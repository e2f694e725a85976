if(NOT TARGET volrender_bench OR NOT TARGET volrender_backend)
  return()
endif()
find_package(CLI11 REQUIRED)

add_executable(volrender commands.cpp listings.cpp main.cpp options.cpp progress_line.cpp scene_changes.cpp values.cpp)
target_link_libraries(volrender PRIVATE volrender_bench volrender_output CLI11::CLI11 fmt::fmt)
target_compile_definitions(volrender PRIVATE VOLRENDER_VERSION="${PROJECT_VERSION}"
                           VOLRENDER_HAS_VIEWER=$<TARGET_EXISTS:volrender_viewer>)
if(TARGET volrender_viewer)
  target_link_libraries(volrender PRIVATE volrender_viewer)
endif()
# No loop over voxels or pixels is here, and CLI11 is slow to optimise.
target_compile_options(volrender PRIVATE -O0)
