volrender_library(loops runner.cpp block_minimum.cu counted_loop.cu fetch_loop.cu hit_or_miss.cu star_loop.cu
                  warp_sort.cu)
target_link_libraries(volrender_loops PUBLIC volrender_measure)

add_executable(volrender-loops main.cpp)
target_link_libraries(volrender-loops PRIVATE volrender_loops)
