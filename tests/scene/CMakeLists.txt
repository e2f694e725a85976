volrender_test(scene SOURCES motion_test.cpp presets_test.cpp scene_json_test.cpp LIBRARIES volrender_scene)
