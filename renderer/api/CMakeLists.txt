add_library(volrender_api OBJECT renderer.cpp scene.cpp volume.cpp)
target_link_libraries(volrender_api PUBLIC volrender_bench PRIVATE fmt::fmt)

add_library(volrender_shared SHARED)
add_library(volrender::volrender ALIAS volrender_shared)
target_link_libraries(volrender_shared PRIVATE volrender_api)
target_compile_features(volrender_shared INTERFACE cxx_std_20)
target_include_directories(volrender_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# Only the interface is exported, so the CUDA run time inside cannot clash with the user's own.
target_link_options(volrender_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(volrender_shared PROPERTIES OUTPUT_NAME volrender EXPORT_NAME volrender VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
