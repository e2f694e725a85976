pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

volrender_library(volume describe.cpp distribution.cpp hash.cpp statistics.cpp volume.cpp voxel_type.cpp)
target_link_libraries(volrender_volume PRIVATE nlohmann_json::nlohmann_json PkgConfig::XXHASH)
set_source_files_properties(statistics.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(describe.cpp PROPERTIES COMPILE_OPTIONS -O0)  # Halves its build time
