volrender_test(scene SOURCES damage_test.cpp motion_test.cpp presets_test.cpp scene_json_test.cpp LIBRARIES volrender_scene)
