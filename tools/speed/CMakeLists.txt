find_package(CLI11 REQUIRED)
add_executable(volrender-speed main.cpp enlarge.cpp)
target_link_libraries(volrender-speed PRIVATE volrender_output CLI11::CLI11 fmt::fmt TBB::tbb)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(enlarge.cpp PROPERTIES COMPILE_OPTIONS -O3)

add_executable(volrender-library-speed library.cpp)
target_link_libraries(volrender-library-speed PRIVATE volrender_api fmt::fmt)
