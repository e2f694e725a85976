volrender_library(scene animation.cpp camera.cpp channels.cpp color_maps.cpp defaults.cpp dust.cpp exposure.cpp
                  import.cpp json_text.cpp looks.cpp presets.cpp scene_json.cpp scene_keys.cpp stars.cpp survey.cpp
                  text_file.cpp transfer.cpp)
target_link_libraries(volrender_scene PUBLIC volrender_volume PRIVATE nlohmann_json::nlohmann_json)
# Scene files are small, so optimising the code that reads them only slows the build.
set_source_files_properties(import.cpp json_text.cpp scene_json.cpp scene_keys.cpp PROPERTIES COMPILE_OPTIONS -O0)
