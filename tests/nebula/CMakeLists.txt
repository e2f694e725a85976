volrender_library(test_benchmarks benchmarks.cpp)
target_link_libraries(volrender_test_benchmarks PUBLIC volrender_backend)

volrender_test(nebula SOURCES dust_test.cpp frames_test.cpp physics_test.cpp traced_scan_test.cpp
               LIBRARIES volrender_test_benchmarks volrender_io)

add_executable(nebula_figures figures.cpp)
target_link_libraries(nebula_figures PRIVATE volrender_test_benchmarks volrender_output fmt::fmt)
