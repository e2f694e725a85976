find_package(CLI11 REQUIRED)

add_executable(volrender commands.cpp listings.cpp main.cpp options.cpp progress_line.cpp scene_changes.cpp values.cpp)
target_link_libraries(volrender PRIVATE volrender_bench volrender_output volrender_viewer CLI11::CLI11 fmt::fmt)
target_compile_definitions(volrender PRIVATE VOLRENDER_VERSION="${PROJECT_VERSION}"
                           VOLRENDER_HAS_MPI=$<TARGET_EXISTS:volrender_cluster>)
target_link_libraries(volrender PRIVATE $<TARGET_NAME_IF_EXISTS:volrender_cluster>)
# No loop over voxels or pixels is here, and CLI11 is slow to optimise.
target_compile_options(volrender PRIVATE -O0)

set(page ${PROJECT_BINARY_DIR}/volrender.1)
add_custom_command(OUTPUT ${page} DEPENDS volrender manual.cmake volrender.1.in VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:volrender> -Dpage=${page} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${page})
add_custom_target(volrender_manual ALL DEPENDS ${page})
