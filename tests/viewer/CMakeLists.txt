find_package(X11 REQUIRED)
volrender_test(viewer
  SOURCES editing_test.cpp parts_test.cpp random_edits.cpp soak_test.cpp
          virtual_display.cpp window_fixture.cpp window_test.cpp
  LIBRARIES volrender_viewer volrender_bench volrender_glad PkgConfig::imgui X11::X11)
if(VOLRENDER_HAS_CUDA)
  target_link_libraries(test_viewer PRIVATE CUDA::cudart_static)
endif()
add_dependencies(test_viewer volrender)
if(VOLRENDER_SANITIZE)
  foreach(program volrender test_viewer)
    target_sources(${program} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/never_unload.cpp)
  endforeach()
endif()
