find_package(ZLIB REQUIRED)
find_path(VOLRENDER_UTFCPP utf8cpp/utf8.h REQUIRED)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
find_file(VOLRENDER_FONT_FILE Roboto-Regular.ttf REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/roboto/unhinted TTF google-roboto
          DOC "The font of the scale bar, colour bar and orientation marker (fonts-roboto-unhinted)")

volrender_library(output annotations.cpp atomic_file.cpp bands.cpp canvas.cpp compare.cpp export.cpp
                  file_names.cpp input.cpp movie.cpp mp4.cpp picture_files.cpp png.cpp)
target_link_libraries(volrender_output PUBLIC volrender_backend volrender_io volrender_scene
                      PRIVATE PkgConfig::STB ZLIB::ZLIB)
target_include_directories(volrender_output SYSTEM PRIVATE ${VOLRENDER_UTFCPP})
volrender_embed(volrender_output volrender::annotation_font ${VOLRENDER_FONT_FILE})
set_source_files_properties(bands.cpp canvas.cpp mp4.cpp png.cpp PROPERTIES COMPILE_OPTIONS -O3)
