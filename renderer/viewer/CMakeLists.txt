find_package(glfw3 3.3 REQUIRED)
find_package(Fontconfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET GLOBAL imgui)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)

# OpenGL is loaded when a window opens, so that the program starts on machines without it.
find_program(VOLRENDER_GLAD glad REQUIRED)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${VOLRENDER_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c
  VERBATIM)
add_library(volrender_glad STATIC ${glad}/src/gl.c)
target_include_directories(volrender_glad SYSTEM PUBLIC ${glad}/include)

volrender_library(viewer
  bars.cpp clip_panel.cpp commands.cpp document.cpp export_panel.cpp file_chooser.cpp frame.cpp handles.cpp
  input.cpp interop.cpp kernel_panel.cpp light_panel.cpp live_view.cpp look_panel.cpp overlay.cpp
  pick.cpp presenter.cpp read_dialog.cpp report.cpp slice.cpp slice_panes.cpp system_fonts.cpp texture.cpp
  theme.cpp timings.cpp transfer_editor.cpp ui.cpp viewer.cpp volume_view.cpp window.cpp
  worker.cpp workspace.cpp)
target_link_libraries(volrender_viewer
  PUBLIC volrender_output
  PRIVATE volrender_bench volrender_glad PkgConfig::imgui PkgConfig::STB Fontconfig::Fontconfig glfw
          Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(volrender_viewer PRIVATE GLFW_INCLUDE_NONE)
if(VOLRENDER_HAS_CUDA)
  target_link_libraries(volrender_viewer PRIVATE CUDA::cudart_static)
endif()

# Only these two loop over pixels; optimising the rest further only slows the build.
target_compile_options(volrender_viewer PRIVATE $<$<CONFIG:Release>:-Og>)
set_source_files_properties(frame.cpp slice.cpp PROPERTIES COMPILE_OPTIONS -O2)

volrender_embed(volrender_viewer volrender::viewer::present_vertex_shader ${PROJECT_SOURCE_DIR}/shaders/present.vert)
volrender_embed(volrender_viewer volrender::viewer::present_fragment_shader ${PROJECT_SOURCE_DIR}/shaders/present.frag)

function(embed_font name file)
  find_file(VOLRENDER_${name} ${file} REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
            PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/font-awesome TTF google-roboto fontawesome)
  volrender_embed(volrender_viewer volrender::viewer::${name} ${VOLRENDER_${name}})
endfunction()
embed_font(medium_font Roboto-Medium.ttf)
embed_font(icon_font fontawesome-webfont.ttf)
