volrender_library(volume statistics.cpp volume.cpp)
target_compile_options(volrender_volume PRIVATE -O3)
