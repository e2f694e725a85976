pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
find_library(TEEM_LIBRARY teem REQUIRED)

volrender_library(io convert.cpp data_files.cpp file.cpp layout.cpp load.cpp nrrd.cpp raw.cpp space.cpp stream.cpp
                  text.cpp text_values.cpp)
target_link_libraries(volrender_io PUBLIC volrender_volume PRIVATE PkgConfig::ISAL ${TEEM_LIBRARY})
set_source_files_properties(convert.cpp PROPERTIES COMPILE_OPTIONS -O3)
